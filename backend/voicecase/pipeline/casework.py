"""A validation for some exhibits, by the defaults that every interface shares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from voicecase.engine.conditions.chain import Condition
from voicecase.engine.conditions.presets import INFERRED
from voicecase.pipeline.design import Design
from voicecase.pipeline.exhibits import amounts_of, require_outside_population
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.workspace import Workspace


def case_conditions(chosen: Mapping[Side, Condition | None]) -> dict[Side, Condition]:
    """A side that is not named is inferred, and one that is None is used as recorded."""
    return {side: each for side in SIDES if (each := chosen.get(side, INFERRED))}


def design_like(
    design: Design,
    questioned: Sequence[Recording],
    known: Sequence[Recording],
    workspace: Workspace,
    *,
    as_recorded: Sequence[Side] = (),
) -> Design:
    """The design for these exhibits: with their conditions and amounts, where it has none."""
    population = {each.sha256 for each in (*design.train, *design.test)}
    require_outside_population([*questioned, *known], population)
    held = amounts_of(design.systems, questioned, known, workspace)
    return replace(
        design,
        like={"questioned": questioned, "known": known},
        conditions=case_conditions({**design.conditions, **dict.fromkeys(as_recorded)}),
        amounts={side: {**held[side], **design.amounts.get(side, {})} for side in SIDES},
    )
