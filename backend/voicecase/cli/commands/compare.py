"""`voicecase compare`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicecase.cli.exhibit_options import (
    Channel,
    Controls,
    ExhibitOptions,
    Formants,
    Label,
    Marking,
    OneVoice,
    Phones,
)
from voicecase.cli.output import JsonOption, print_facts, progress_bars, warn
from voicecase.engine.errors import Refusal
from voicecase.pipeline.validation.archive import CalibratedSystem

if TYPE_CHECKING:
    from voicecase.scripting.recordings import Recording
    from voicecase.scripting.system import System

UNREVIEWED = "This result is unreviewed: nobody has accepted its validation or checked the case."
COLUMNS = ("questioned", "known", "log10_lr", "log10_lr_unbounded", "refusal")
MOST_PAIRS = 250_000


def command(
    system: Annotated[Path, typer.Argument(help="The system.zip that `validate` wrote.")],
    questioned: Annotated[Path | None, typer.Argument()] = None,
    known: Annotated[Path | None, typer.Argument()] = None,
    exhibits: Annotated[
        Path | None,
        typer.Option(
            metavar="MANIFEST", help="Or many exhibits, each `file` with its `condition`."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="TABLE.csv", help="For --exhibits: a row for each pair.")
    ] = None,
    questioned_channel: Channel = None,
    questioned_marking: Marking = None,
    questioned_label: Label = None,
    questioned_phones: Phones = None,
    questioned_formants: Formants = None,
    questioned_one_voice: OneVoice = None,
    questioned_control: Controls = None,
    known_channel: Channel = None,
    known_marking: Marking = None,
    known_label: Label = None,
    known_phones: Phones = None,
    known_formants: Formants = None,
    known_one_voice: OneVoice = None,
    known_control: Controls = None,
    as_json: JsonOption = False,
) -> None:
    """Give the likelihood ratio of a questioned and a known recording, or of every such pair."""
    first = ExhibitOptions(
        questioned_channel,
        questioned_marking,
        questioned_label,
        questioned_phones,
        questioned_formants,
        questioned_one_voice,
    )
    second = ExhibitOptions(
        known_channel, known_marking, known_label, known_phones, known_formants, known_one_voice
    )
    if questioned and known and not (exhibits or out):
        loaded, pair = _load(system), (first.exhibit(questioned), second.exhibit(known))
        controls = first.controls(questioned, questioned_control) + second.controls(
            known, known_control
        )
        _one_pair(loaded, *pair, controls, as_json)
    elif not (exhibits and out) or questioned:
        raise Refusal("Give either a questioned and a known file, or --exhibits and --out.")
    elif questioned_control or known_control:
        raise Refusal("Controls are for one pair of files, and not for --exhibits.")
    elif any(first) or any(second):
        raise Refusal("With --exhibits, channels and markings go in the manifest's columns.")
    elif not out.parent.is_dir() or out.is_dir():
        raise Refusal(f"{out} cannot be written. Name a file in a folder that exists.")
    elif out.exists() and any(map(out.samefile, (exhibits, system))):
        raise Refusal(f"{out.name} is one of the inputs. Give the table another name.")
    else:
        _every_pair(_load(system).validated, exhibits, out, as_json)


def _load(path: Path) -> "System":
    from voicecase.scripting.system import load

    system = load(path)
    warn(system.warnings)
    return system


def _one_pair(
    system: "System",
    questioned: "Recording",
    known: "Recording",
    controls: list["Recording"],
    as_json: bool,
) -> None:
    from voicecase.engine.evidence.verbal import format_lr
    from voicecase.reports.pieces import remarks_on
    from voicecase.reports.voices import doubts

    warn([*questioned.warnings, *known.warnings])
    comparison = system.compare(questioned, known, controls=controls)
    result, sentence = comparison.details, comparison.statement
    if as_json:
        extras = {"statement": sentence, "doubts": list(doubts(result)), "status": UNREVIEWED}
        typer.echo(json.dumps(result.model_dump(mode="json") | extras, indent=2))
        return
    print_facts(
        [
            ("LR", f"{format_lr(result.log10_lr)} (log10 {result.log10_lr:.2f})"),
            ("Uncapped LR", format_lr(result.log10_lr_unbounded)),
            ("Caps", " to ".join(map(format_lr, result.bounds))),
            ("Validation's Cllr", f"{system.cllr:.3f}"),
        ]
    )
    typer.echo("\n".join(["", sentence, *doubts(result), *remarks_on(result), UNREVIEWED]))


def _every_pair(system: "CalibratedSystem", manifest: Path, out: Path, as_json: bool) -> None:
    from voicecase.formats.files import replacing
    from voicecase.formats.tables.reading import write_csv
    from voicecase.pipeline.compare import compare_all
    from voicecase.pipeline.inputs import manifest_exhibits
    from voicecase.pipeline.workspace import Workspace

    questioned, known = manifest_exhibits(manifest)
    if (pairs := len(questioned) * len(known)) > MOST_PAIRS:
        raise Refusal(f"{manifest.name} makes {pairs:,} pairs, and the limit is {MOST_PAIRS:,}.")
    with progress_bars() as progress:
        groups = ([[each] for each in side] for side in (questioned, known))
        results = compare_all(system, next(groups), next(groups), Workspace(progress=progress))
    rows = [
        (one.name, other.name, None, None, str(result))
        if isinstance(result, Refusal)
        else (one.name, other.name, result.log10_lr, result.log10_lr_unbounded, None)
        for one, own in zip(questioned, results, strict=True)
        for other, result in zip(known, own, strict=True)
    ]
    with replacing(out) as file:
        file.write(write_csv(COLUMNS, rows))
    refused = sum(row[-1] is not None for row in rows)
    if as_json:
        typer.echo(json.dumps({"pairs": pairs, "refused": refused, "status": UNREVIEWED}, indent=2))
    else:
        print_facts([("Pairs", f"{pairs:,}"), ("Refused", f"{refused:,}"), ("Written", str(out))])
        typer.echo(f"\n{UNREVIEWED}")
