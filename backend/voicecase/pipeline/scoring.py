"""From a design to the scores of its trials: measure, screen, train and score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.pipeline.design import Design
from voicecase.pipeline.measuring import Amounts, Facts, Measurer
from voicecase.pipeline.preview import require_sound
from voicecase.pipeline.protocol import Protocol, plan_trials
from voicecase.pipeline.results import Exclusion
from voicecase.pipeline.screening import require_distinct_audio, screen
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
    facts: Mapping[Take, Sequence[Facts]]
    """Of the test takes, for each system."""
    exclusions: tuple[Exclusion, ...]
    """The recordings that could not be used. The protocol has exclusions of its own."""


def prepare(design: Design, workspace: Workspace, part: int = 0, parts: int = 1) -> None:
    """Measure one share of the recordings into the cache. Workers each take a share."""
    train_takes, test_takes = _sound_takes(design)
    for_training, for_test = measurers(design, workspace)
    with workspace.running() as run:
        for measurer, takes in ((for_training, train_takes), (for_test, test_takes)):
            sources = list({take.source: None for take in takes})
            share = set(sources[part::parts])
            _measure(measurer, [take for take in takes if take.source in share], run)


def score(design: Design, workspace: Workspace) -> Scored:
    train_takes, test_takes = _sound_takes(design)
    for_training, for_test = measurers(design, workspace)
    with workspace.running(design.seed) as run:
        test_facts = _measure(for_test, test_takes, run)
        train_facts = _measure(for_training, train_takes, run)
        test_takes, test_exclusions = screen(test_facts, design.systems)
        train_takes, train_exclusions = screen(train_facts, design.systems)
        exclusions = (*train_exclusions, *test_exclusions)
        protocol = plan_trials(test_takes, design.match, design.combined)
        try:
            require_sound(design, train_takes, protocol)
        except Refusal as refusal:
            raise Refusal(f"{describe_exclusions(exclusions)} {refusal}") from None
        facts = train_facts | test_facts
        require_distinct_audio({take: facts[take] for take in [*train_takes, *test_takes]})

        supplied = _supplied(design, protocol, test_facts)
        if supplied != design.amounts:
            for_test = replace(for_test, amounts=supplied)
            test_facts = for_test.facts(test_takes, run, "Cutting test speech")
        trained = [train(system, train_takes, for_training, run) for system in for_test.systems]
        sides = protocol.takes["questioned"], protocol.takes["known"]
        scores = [protocol.trial_scores(each.score(*sides, for_test, run)) for each in trained]
    return Scored(trained, train_takes, protocol, np.column_stack(scores), test_facts, exclusions)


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


def _sound_takes(design: Design) -> tuple[list[Take], list[Take]]:
    """Refuses what it can before any audio is read."""
    train_takes = takes_of(design.train, design.conditions, for_training=True)
    test_takes = takes_of(design.test, design.conditions, for_training=False)
    require_sound(design, train_takes, plan_trials(test_takes, design.match, design.combined))
    for system in design.systems:
        for side, amounts in design.amounts.items():
            if not amounts.get(system.name, np.inf) >= system.minimum_amount():
                raise Refusal(
                    f"The {system.name} system needs at least {system.minimum_amount():g} "
                    f"{system.unit} on the {side} side, not {amounts[system.name]:g}."
                )
    return train_takes, test_takes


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
