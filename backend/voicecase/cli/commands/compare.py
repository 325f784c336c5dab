"""`voicecase compare`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicecase.cli.output import JsonOption, print_facts, warn

if TYPE_CHECKING:
    from voicecase.pipeline.recording import Recording

Channel = Annotated[int | None, typer.Option(min=1, metavar="N", help="Counted from 1.")]
Marking = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The speech to use: TextGrid, Audacity labels or RTTM."),
]
Label = Annotated[
    str | None, typer.Option(metavar="TEXT", help="The speaker's label or tier in the marking.")
]
Phones = Annotated[
    Path | None, typer.Option(metavar="TEXTGRID", help="Labelled phones, for the phonetic systems.")
]
Formants = Annotated[
    Path | None,
    typer.Option(metavar="TABLE", help="Your own formant measurements, if validated so."),
]

UNREVIEWED = "This result is unreviewed: nobody has accepted its validation or checked the case."


def command(
    system: Annotated[Path, typer.Argument(help="The system.zip that `validate` wrote.")],
    questioned: Path,
    known: Path,
    questioned_channel: Channel = None,
    questioned_marking: Marking = None,
    questioned_label: Label = None,
    questioned_phones: Phones = None,
    questioned_formants: Formants = None,
    known_channel: Channel = None,
    known_marking: Marking = None,
    known_label: Label = None,
    known_phones: Phones = None,
    known_formants: Formants = None,
    as_json: JsonOption = False,
) -> None:
    """Give the likelihood ratio of a questioned and a known recording."""
    from voicecase.engine.evidence.verbal import VerbalScale, format_lr, statement
    from voicecase.pipeline.archive import load_system
    from voicecase.pipeline.compare import compare
    from voicecase.pipeline.workspace import Workspace

    validated = load_system(system)
    first = _exhibit(
        questioned,
        questioned_channel,
        questioned_marking,
        questioned_label,
        questioned_phones,
        questioned_formants,
    )
    second = _exhibit(
        known, known_channel, known_marking, known_label, known_phones, known_formants
    )
    result = compare(validated, [first], [second], Workspace())
    warn(validated.validity.warnings)
    if validated.validity.verdict == "needs_reason":
        warn(["The upper limit of the validation's Cllr reaches 1: it may give no information."])
    sentence = f"{statement(result.log10_lr)} {VerbalScale().equivalent(result.log10_lr)}"
    if as_json:
        extras = {"statement": sentence, "status": UNREVIEWED}
        typer.echo(json.dumps(result.model_dump(mode="json") | extras, indent=2))
        return
    print_facts(
        [
            ("LR", f"{format_lr(result.log10_lr)} (log10 {result.log10_lr:.2f})"),
            ("Uncapped LR", format_lr(result.log10_lr_unbounded)),
            ("Caps", " to ".join(map(format_lr, result.bounds))),
            ("Validation's Cllr", f"{validated.validity.cllr:.3f}"),
        ]
    )
    typer.echo("\n".join(["", sentence, *result.notes, UNREVIEWED]))


def _exhibit(
    path: Path,
    channel: int | None,
    marking: Path | None,
    label: str | None,
    phones: Path | None,
    formants: Path | None,
) -> "Recording":
    from voicecase.engine.errors import Refusal
    from voicecase.formats.annotations import read_regions
    from voicecase.formats.audio import probe
    from voicecase.formats.formant_table import read_formant_table
    from voicecase.formats.manifest_marks import read_marks
    from voicecase.pipeline.inputs import file_recording

    warn(f"{path.name}: {warning}" for warning in probe(path).warnings)
    if label and not marking:
        raise Refusal(f"A label is given for {path.name}, but no marking file to find it in.")
    return replace(
        file_recording(path),
        channel=channel,
        regions=read_regions(marking, label=label) if marking else None,
        tokens=read_marks(phones).tokens if phones else (),
        formants=read_formant_table(formants) if formants else None,
    )
