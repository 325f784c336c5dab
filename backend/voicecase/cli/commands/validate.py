"""`voicecase validate`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from voicecase.cli.exhibit_options import Channel, ExhibitOptions, Label, Marking, Phones
from voicecase.cli.options import (
    CacheOption,
    MatchOption,
    ModelsOption,
    SystemsOption,
    workspace_for,
)
from voicecase.cli.output import JsonOption, print_metrics, warn
from voicecase.engine.errors import Refusal

ConditionOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME_OR_TOML",
        help="inferred (the default with --like), as-recorded, landline, mobile, interview or a "
        "chain.",
    ),
]
Seconds = Annotated[
    float | None, typer.Option(min=0, metavar="SECONDS", help="Cut this side's test speech.")
]
Tokens = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="The same, for the phonetic systems.")
]


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the results.")],
    population: Annotated[
        Path | None,
        typer.Option(metavar="MANIFEST", help="Recordings to share between training and test."),
    ] = None,
    train: Annotated[
        Path | None, typer.Option(metavar="MANIFEST", help="Or the training recordings,")
    ] = None,
    test: Annotated[
        Path | None, typer.Option(metavar="MANIFEST", help="and recordings of other speakers.")
    ] = None,
    like: Annotated[
        tuple[Path, Path] | None,
        typer.Option(
            metavar="QUESTIONED KNOWN", help="Infer the conditions and amounts from two exhibits."
        ),
    ] = None,
    questioned_channel: Channel = None,
    questioned_marking: Marking = None,
    questioned_label: Label = None,
    questioned_phones: Phones = None,
    known_channel: Channel = None,
    known_marking: Marking = None,
    known_label: Label = None,
    known_phones: Phones = None,
    sharing: Annotated[
        Literal["unknown", "shared", "separate"],
        typer.Option(help="Whether the exhibits are known to share a line, device or room."),
    ] = "unknown",
    system: SystemsOption = None,
    match: MatchOption = None,
    model: ModelsOption = None,
    questioned_condition: ConditionOption = None,
    known_condition: ConditionOption = None,
    questioned_s: Seconds = None,
    known_s: Seconds = None,
    questioned_tokens: Tokens = None,
    known_tokens: Tokens = None,
    seed: Annotated[int, typer.Option(min=0, help="For systems with a random start.")] = 0,
    cache: CacheOption = True,
    as_json: JsonOption = False,
) -> None:
    """Train a system and test it: writes metrics.json, trials.csv, report.pdf and system.zip."""
    from voicecase.reports.fit import fit_in_words, sharing_in_words
    from voicecase.reports.validation_wording import verdict_in_words
    from voicecase.scripting.paths import write
    from voicecase.scripting.validation import validate

    marks = (
        ExhibitOptions(questioned_channel, questioned_marking, questioned_label, questioned_phones),
        ExhibitOptions(known_channel, known_marking, known_label, known_phones),
    )
    if not like and (any(map(any, marks)) or sharing != "unknown"):
        raise Refusal("Channels, markings and --sharing describe exhibits. Name those with --like.")
    if bool(population) == bool(train or test) or bool(train) != bool(test):
        raise Refusal("Give either --population, or both --train and --test.")
    exhibits = (marks[0].exhibit(like[0]), marks[1].exhibit(like[1])) if like else None
    out.mkdir(parents=True, exist_ok=True)
    with workspace_for(cache) as workspace:
        validation = validate(
            population,
            like=exhibits,
            train=train,
            test=test,
            system=system,
            model=model,
            match=match,
            questioned_condition=questioned_condition,
            known_condition=known_condition,
            questioned_s=questioned_s,
            known_s=known_s,
            questioned_tokens=questioned_tokens,
            known_tokens=known_tokens,
            sharing=sharing,
            seed=seed,
            workspace=workspace,
        )
    result = validation.details
    validation.save_report(out / "report.pdf")
    validation.save_trials(out / "trials.csv")
    validation.save(out / "system.zip")
    write(out / "metrics.json", validation.metrics.model_dump_json(indent=2).encode())
    warn(validation.warnings)
    if result.verdict == "unusable":
        warn([verdict_in_words(result)])
    warn(validation.misfits)
    print_metrics(validation.metrics, as_json)
    if like and not as_json:
        fitting = (fit_in_words(each) for each in result.fits or () if not each.refusal)
        typer.echo("\n".join(["", *fitting, sharing_in_words(result)]))
