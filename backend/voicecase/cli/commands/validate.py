"""`voicecase validate`"""

from pathlib import Path
from typing import Annotated

import typer

from voicecase.cli.options import CacheOption, ConditionOption, SystemsOption, workspace_for
from voicecase.cli.output import JsonOption, print_metrics, warn

Seconds = Annotated[
    float | None, typer.Option(min=0, metavar="SECONDS", help="Cut this side's test speech.")
]
Tokens = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="The same, for the phonetic systems.")
]


def command(
    train: Annotated[Path, typer.Option(metavar="MANIFEST", help="The training recordings.")],
    test: Annotated[Path, typer.Option(metavar="MANIFEST", help="Recordings of other speakers.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the results.")],
    system: SystemsOption = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Pair only recordings that agree in this column."),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="ONNX", help="The neural system's network.")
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
    from voicecase.engine.systems.registry import DEFAULT
    from voicecase.formats.files import replacing
    from voicecase.formats.tables import column_name
    from voicecase.formats.trial_table import write_trials
    from voicecase.pipeline.design import Design
    from voicecase.pipeline.inputs import load_systems, manifest_recordings
    from voicecase.pipeline.recording import SIDES
    from voicecase.pipeline.simulate import load_condition
    from voicecase.pipeline.validate import validate
    from voicecase.reports.validation import validation_pdf

    systems, assets = load_systems(system or [DEFAULT], model)
    conditions, amounts = {}, {}
    asked = (
        (questioned_condition, {"seconds": questioned_s, "tokens": questioned_tokens}),
        (known_condition, {"seconds": known_s, "tokens": known_tokens}),
    )
    for side, (condition, limits) in zip(SIDES, asked, strict=True):
        amounts[side] = {s.name: limit for s in systems if (limit := limits[s.unit]) is not None}
        if condition:
            conditions[side], sounds = load_condition(condition)
            assets |= sounds
    design = Design(
        train=manifest_recordings(train),
        test=manifest_recordings(test),
        systems=systems,
        match=[column_name(column) for column in match or ()],
        conditions=conditions,
        assets=assets,
        amounts=amounts,
        seed=seed,
    )
    out.mkdir(parents=True, exist_ok=True)
    with workspace_for(cache) as workspace:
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
        rises = validated.result.calibration.rises
        cause = "Cllr is 1 or more" if rises else "The calibration falls as voices grow alike"
        warn([f"{cause}, so this system cannot be used for a comparison."])
    print_metrics(metrics, as_json)
