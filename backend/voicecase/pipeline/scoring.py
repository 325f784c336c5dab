"""From a design to the scores of its trials: measure, screen, train and score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.pipeline.calibrating import Scores
from voicecase.pipeline.design import Design
from voicecase.pipeline.exhibits import require_outside
from voicecase.pipeline.inferring import Inferred, infer_conditions, suited
from voicecase.pipeline.measuring import Amounts, Facts, Measurer
from voicecase.pipeline.passages import design_takes
from voicecase.pipeline.preview import require_sound
from voicecase.pipeline.protocol import Protocol, plan_trials
from voicecase.pipeline.recording import Side
from voicecase.pipeline.results import Exclusion
from voicecase.pipeline.screening import require_distinct_audio, screen
from voicecase.pipeline.shared_trials import Arrangements, arrange
from voicecase.pipeline.takes import Take, takes_of
from voicecase.pipeline.training import Trained, train
from voicecase.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Scored:
    trained: Sequence[Trained]
    train: Sequence[Take]
    protocol: Protocol
    scores: Floats
    """(trials, systems)"""
    arrangements: Arrangements | None
    """Where the exhibits could share a channel."""
    facts: Mapping[Take, Sequence[Facts]]
    """For each system."""
    measurer: Measurer
    """Of the test takes."""
    inferred: Mapping[Side, Inferred]
    exclusions: tuple[Exclusion, ...]
    """The recordings that could not be used. The protocol has exclusions of its own."""

    @property
    def for_calibration(self) -> Scores:
        return Scores(self.protocol.pairs, self.scores, self.arrangements, bool(self.inferred))


def prepare(design: Design, workspace: Workspace, part: int = 0, parts: int = 1) -> None:
    """Measure one share of the recordings into the cache. Workers each take a share."""
    _require_possible(design)
    inferred = infer_conditions(design, workspace)
    design = suited(design, inferred)
    takes = design_takes(design, inferred)
    tested = [*takes.test, *takes.twins.values()]
    with workspace.running() as run:
        for measurer, own in zip(measurers(design, workspace), (takes.train, tested), strict=True):
            sources = list({take.source: None for take in own})
            share = set(sources[part::parts])
            _measure(measurer, [take for take in own if take.source in share], run)


def score(design: Design, workspace: Workspace) -> Scored:
    _require_possible(design)
    inferred = infer_conditions(design, workspace)
    design = suited(design, inferred)
    for_training, for_test = measurers(design, workspace)
    takes = design_takes(design, inferred)
    twins = takes.twins
    with workspace.running(design.seed) as run:
        facts = _measure(for_test, [*takes.test, *twins.values()], run)
        facts |= _measure(for_training, takes.train, run)
        # A take is only as usable as its twin.
        weaker = {take: _lesser(facts[take], facts[twins.get(take, take)]) for take in takes.test}
        test, test_exclusions = screen(weaker, design.systems)
        train_takes, exclusions = screen({t: facts[t] for t in takes.train}, design.systems)
        exclusions += test_exclusions
        protocol = plan_trials(test, design.paired_by, design.combined)
        try:
            require_sound(design, train_takes, protocol)
        except Refusal as refusal:
            raise Refusal(f"{describe_exclusions(exclusions)} {refusal}") from None
        require_distinct_audio({take: facts[take] for take in [*train_takes, *test]})
        require_outside(design.like, {take: facts[take][0].fingerprint for take in facts})

        supplied = _supplied(design, protocol, facts)
        if supplied != design.amounts:
            for_test = replace(for_test, amounts=supplied)
            both = [*test, *(twins[take] for take in test if twins)]
            facts |= for_test.facts(both, run, "Cutting test speech")
        trained = [train(system, train_takes, for_training, run) for system in for_test.systems]
        arrangements = None
        if twins:
            arrangements = arrange(protocol, twins, facts, trained, for_test, design.sharing, run)
            scores = arrangements.separate.scores
        else:
            sides = protocol.takes["questioned"], protocol.takes["known"]
            matrices = (each.score(*sides, for_test, run) for each in trained)
            scores = np.column_stack([protocol.trial_scores(each) for each in matrices])
    return Scored(
        trained=trained,
        train=train_takes,
        protocol=protocol,
        scores=scores,
        arrangements=arrangements,
        facts=facts,
        measurer=for_test,
        inferred=inferred,
        exclusions=tuple(exclusions),
    )


def _lesser(one: Sequence[Facts], other: Sequence[Facts]) -> list[Facts]:
    return [min(both, key=lambda each: each.available) for both in zip(one, other, strict=True)]


def measurers(design: Design, workspace: Workspace) -> tuple[Measurer, Measurer]:
    """For training takes, which are used whole, and for test takes."""
    systems = [system.with_assets(asset_contents(system, design)) for system in design.systems]
    return (
        Measurer(workspace.cache, design.assets, systems, True, {}),
        Measurer(workspace.cache, design.assets, systems, False, design.amounts),
    )


def asset_contents(system: System, design: Design) -> dict[str, bytes]:
    return {key: design.assets[key].read_bytes() for key in system.assets() if key in design.assets}


def describe_exclusions(exclusions: Sequence[Exclusion]) -> str:
    count, first = len({each.name for each in exclusions}), exclusions[0]
    if count == 1:
        return f"{first.name} was left out, with its trials. {first.reason}"
    return (
        f"{count} recordings were left out, with their trials, such as {first.name}. {first.reason}"
    )


def _require_possible(design: Design) -> None:
    """Refuses what it can before any audio is read."""
    train_takes = takes_of(design.train, design.conditions, for_training=True)
    test_takes = takes_of(design.test, design.conditions, for_training=False)
    require_sound(design, train_takes, plan_trials(test_takes, design.paired_by, design.combined))
    for system in design.systems:
        for side, amounts in design.amounts.items():
            if not amounts.get(system.name, np.inf) >= system.minimum_amount():
                raise Refusal(
                    f"The {system.name} system needs at least {system.minimum_amount():g} "
                    f"{system.unit} on the {side} side, not {amounts[system.name]:g}."
                )


def _measure(measurer: Measurer, takes: Sequence[Take], run: Run) -> dict[Take, list[Facts]]:
    verb = "Simulating and measuring" if any(take.condition for take in takes) else "Measuring"
    return measurer.facts(
        takes, run, f"{verb} {'training' if measurer.for_training else 'test'} speech"
    )


def _supplied(design: Design, protocol: Protocol, facts: Mapping[Take, Sequence[Facts]]) -> Amounts:
    """The amounts asked for, or the median that the test recordings hold if that is less."""
    place = {system.name: number for number, system in enumerate(design.systems)}
    return {
        side: {
            name: min(amount, median(facts[t][place[name]].available for t in protocol.takes[side]))
            for name, amount in amounts.items()
            if name in place
        }
        for side, amounts in design.amounts.items()
    }
