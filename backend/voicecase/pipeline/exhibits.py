"""What a case's exhibits ask of a validation: their conditions and their amounts of speech."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from voicecase.engine.audio.fingerprint import Fingerprint, find_copies
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import System
from voicecase.pipeline.checks.exhibits import (
    require_different,
    require_measurable,
    require_outside_population,
)
from voicecase.pipeline.design import Amounts, Design, case_conditions
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.speech.exhibits import exhibit_amounts, exhibit_fingerprint
from voicecase.pipeline.workspace import Workspace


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


def amounts_of(
    systems: Sequence[System],
    questioned: Sequence[Recording],
    known: Sequence[Recording],
    workspace: Workspace,
) -> Amounts:
    """What to validate for: on each side, the least that any of its exhibits holds."""
    if not questioned or not known:
        raise Refusal("A comparison needs a questioned recording and a known recording.")
    exhibits = [*questioned, *known]

    def read(recording: Recording) -> tuple[Fingerprint, list[float]]:
        held = exhibit_amounts(recording, systems, workspace.exhibit_cache)
        return exhibit_fingerprint(recording, workspace.exhibit_cache), held

    with workspace.running() as run:
        fingerprints, held = zip(*run.map(read, exhibits, "Reading the exhibits"), strict=True)
    require_different(dict(enumerate(exhibits)), find_copies(fingerprints))
    for recording, amounts in zip(exhibits, held, strict=True):
        require_measurable(recording, systems, amounts)
    sides = zip(SIDES, (held[: len(questioned)], held[len(questioned) :]), strict=True)
    labels = [system.label for system in systems]
    return {s: dict(zip(labels, np.min(own, axis=0).tolist(), strict=True)) for s, own in sides}
