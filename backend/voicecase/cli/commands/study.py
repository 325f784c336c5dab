"""`voicecase study mismatch | sessions | enough-data`"""

from typing import Annotated

import typer

from voicecase.cli import study_options as shared
from voicecase.cli.options import (
    CacheOption,
    ConditionOption,
    MatchOption,
    ModelsOption,
    SystemsOption,
)
from voicecase.cli.output import JsonOption

command = typer.Typer(
    help="Ask whether a validation can be trusted: writes report.pdf, study.json and CSV tables.",
    no_args_is_help=True,
)

OtherValue = Annotated[
    str | None,
    typer.Option(metavar="VALUE", help="The value in the data unlike the case, if it differs."),
]
OtherCondition = Annotated[
    str | None,
    typer.Option(
        metavar="NAME_OR_TOML",
        help="Its condition, if that differs, or as-recorded.",
    ),
]
SpeakerPoints = Annotated[
    list[int] | None, typer.Option(metavar="N", help="A point of this curve. Give several.")
]


@command.command()
def mismatch(
    train: shared.Train,
    test: shared.Test,
    out: shared.Out,
    development: shared.Development = None,
    attribute: shared.Attribute = "style",
    questioned: shared.Value = "",
    known: shared.Value = "",
    other_questioned: OtherValue = None,
    other_known: OtherValue = None,
    questioned_condition: ConditionOption = None,
    known_condition: ConditionOption = None,
    other_questioned_condition: OtherCondition = None,
    other_known_condition: OtherCondition = None,
    system: SystemsOption = None,
    grid: Annotated[
        str | None,
        typer.Option(
            metavar="thesis_OR_TOML", help="Rows of settings. thesis has the thesis's 18."
        ),
    ] = None,
    seeds: shared.Seeds = 1,
    match: MatchOption = None,
    model: ModelsOption = None,
    questioned_s: shared.Seconds = None,
    known_s: shared.Seconds = None,
    cache: CacheOption = True,
    as_json: JsonOption = False,
) -> None:
    """Must training and calibration data be like the case? Compares three designs."""
    from voicecase.pipeline.studies.grids import THESIS_GRID, load_grid

    rows = load_grid(grid) if grid else ()
    request = shared.Request({"kind": "mismatch", "grid": rows, "seeds": seeds})
    request.use(system or (["thesis"] if rows is THESIS_GRID else None), model)
    request.hear("case", (questioned, known), (questioned_condition, known_condition))
    request.hear(
        "other",
        (other_questioned or questioned, other_known or known),
        (
            other_questioned_condition or questioned_condition,
            other_known_condition or known_condition,
        ),
    )
    request.pair(attribute, match, questioned_s, known_s)
    request.run(train, test, development, out, cache=cache, as_json=as_json)


@command.command()
def sessions(
    train: shared.Train,
    test: shared.Test,
    out: shared.Out,
    development: shared.Development = None,
    attribute: shared.Attribute = "style",
    questioned: shared.Value = "",
    known: shared.Value = "",
    questioned_condition: ConditionOption = None,
    known_condition: ConditionOption = None,
    system: SystemsOption = None,
    match: MatchOption = None,
    model: ModelsOption = None,
    half_s: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Cut the speech of each half.")
    ] = None,
    cache: CacheOption = True,
    as_json: JsonOption = False,
) -> None:
    """Does testing within one session flatter a system? Tests each system and their fusion."""
    request = shared.Request({"kind": "sessions"})
    request.use(system, model)
    request.hear("case", (questioned, known), (questioned_condition, known_condition))
    request.pair(attribute, match, half_s, half_s)
    request.run(train, test, development, out, cache=cache, as_json=as_json)


@command.command()
def enough_data(
    train: shared.Train,
    test: shared.Test,
    out: shared.Out,
    attribute: shared.Attribute = "style",
    questioned: shared.Value = "",
    known: shared.Value = "",
    questioned_condition: ConditionOption = None,
    known_condition: ConditionOption = None,
    system: SystemsOption = None,
    training_speakers: SpeakerPoints = None,
    calibration_speakers: SpeakerPoints = None,
    speech: Annotated[
        list[float] | None,
        typer.Option(metavar="SECONDS", help="A point of this curve. Give several."),
    ] = None,
    draws: Annotated[int, typer.Option(metavar="N", help="Draws of speakers at each point.")] = 3,
    seeds: shared.Seeds = 2,
    match: MatchOption = None,
    model: ModelsOption = None,
    questioned_s: shared.Seconds = None,
    known_s: shared.Seconds = None,
    cache: CacheOption = True,
    as_json: JsonOption = False,
) -> None:
    """Would more data help? Cllr against training speakers, calibration speakers and speech."""
    request = shared.Request(
        {
            "kind": "enough-data",
            "training_speakers": training_speakers or (),
            "calibration_speakers": calibration_speakers or (),
            "speech": speech or (),
            "draws": draws,
            "seeds": seeds,
        }
    )
    request.use(system, model)
    request.hear("case", (questioned, known), (questioned_condition, known_condition))
    request.pair(attribute, match, questioned_s, known_s)
    request.run(train, test, None, out, cache=cache, as_json=as_json)
