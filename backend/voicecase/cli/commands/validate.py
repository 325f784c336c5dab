"""`voicecase validate`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from voicecase.cli.exhibit_options import Channel, ExhibitOptions, Label, Marking, Phones
from voicecase.cli.options import (
    CacheOption,
    MatchOption,
    SystemsOption,
    is_as_recorded,
    matched_columns,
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
    model: Annotated[
        Path | None,
        typer.Option(metavar="ONNX", help="A speaker network. It makes neural the default."),
    ] = None,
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
    from voicecase.engine.systems.registry import default_systems
    from voicecase.formats.files import replacing
    from voicecase.formats.trial_table import write_trials
    from voicecase.pipeline.casework import design_like
    from voicecase.pipeline.design import Design
    from voicecase.pipeline.inputs import load_systems, manifest_recordings
    from voicecase.pipeline.recording import SIDES
    from voicecase.pipeline.simulate import load_condition
    from voicecase.pipeline.split import split_speakers
    from voicecase.pipeline.validate import validate
    from voicecase.reports.fit import fit_in_words, sharing_in_words
    from voicecase.reports.validation import validation_pdf, verdict_in_words

    marks = (
        ExhibitOptions(questioned_channel, questioned_marking, questioned_label, questioned_phones),
        ExhibitOptions(known_channel, known_marking, known_label, known_phones),
    )
    if not like and (any(map(any, marks)) or sharing != "unknown"):
        raise Refusal("Channels, markings and --sharing describe exhibits. Name those with --like.")
    if population and not (train or test):
        training, testing = split_speakers(manifest_recordings(population))
    elif train and test and not population:
        training, testing = manifest_recordings(train), manifest_recordings(test)
    else:
        raise Refusal("Give either --population, or both --train and --test.")
    systems, assets = load_systems(system or default_systems(with_model=bool(model)), model)
    conditions, amounts, as_recorded = {}, {}, []
    asked = (
        (questioned_condition, {"seconds": questioned_s, "tokens": questioned_tokens}),
        (known_condition, {"seconds": known_s, "tokens": known_tokens}),
    )
    for side, (condition, limits) in zip(SIDES, asked, strict=True):
        amounts[side] = {s.name: limit for s in systems if (limit := limits[s.unit]) is not None}
        if condition and is_as_recorded(condition):
            as_recorded.append(side)
        elif condition:
            conditions[side], sounds = load_condition(condition)
            assets |= sounds
    design = Design(
        train=training,
        test=testing,
        systems=systems,
        match=matched_columns(match),
        conditions=conditions,
        assets=assets,
        amounts=amounts,
        seed=seed,
        sharing=sharing,
    )
    out.mkdir(parents=True, exist_ok=True)
    with workspace_for(cache) as workspace:
        if like:
            questioned, known = ([e.exhibit(path)] for e, path in zip(marks, like, strict=True))
            design = design_like(design, questioned, known, workspace, as_recorded=as_recorded)
        validated = validate(design, workspace)
    metrics = validated.result.evaluation.metrics
    files = {
        "metrics.json": metrics.model_dump_json(indent=2).encode(),
        "trials.csv": write_trials(validated.trials),
        "report.pdf": validation_pdf(validated.result),
        "system.zip": validated.system.archive,
    }
    for name, content in files.items():
        with replacing(out / name) as file:
            file.write(content)
    warn(validated.result.warnings)
    if validated.result.verdict == "unusable":
        warn([verdict_in_words(validated.result)])
    fits = validated.result.fits or ()
    warn(validated.result.misfits)
    print_metrics(metrics, as_json)
    if like and not as_json:
        fitting = (fit_in_words(each) for each in fits if not each.refusal)
        typer.echo("\n".join(["", *fitting, sharing_in_words(validated.result)]))
