"""A population's speech, measured for some systems. Every validation and study starts here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.pipeline.cache import Cache
from voicecase.pipeline.checks.population import describe_exclusions, screen
from voicecase.pipeline.design import Amounts
from voicecase.pipeline.results import Exclusion, Role
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.measuring import Facts, Measurer
from voicecase.pipeline.validation.protocol import Protocol

_WORDS: dict[Role, str] = {"train": "training", "development": "development", "test": "test"}


class Corpus:
    """Measures utterances, lists those that cannot be used, and decides the amount of speech."""

    def __init__(
        self,
        systems: Sequence[System],
        assets: Mapping[str, Path],
        asked: Amounts,
        cache: Cache,
        *,
        with_moments: bool = False,
    ) -> None:
        """Test utterances are cut to the amounts `asked`, and training ones are used whole."""
        self.systems = [ready(system, assets) for system in systems]
        self.for_training = Measurer(cache, assets, self.systems, True, {}, with_moments)
        self.for_test = Measurer(cache, assets, self.systems, False, asked, with_moments)
        self.facts: dict[Utterance, list[Facts]] = {}
        self.exclusions: list[Exclusion] = []

    def measure(self, utterances: Sequence[Utterance], role: Role, run: Run) -> None:
        """Into the cache, and their facts into `facts`."""
        verb = "Simulating and measuring" if any(u.condition for u in utterances) else "Measuring"
        measurer = self.for_training if role == "train" else self.for_test
        self.facts |= measurer.facts(utterances, run, f"{verb} {_WORDS[role]} speech")

    def usable(
        self, utterances: Sequence[Utterance], twins: Mapping[Utterance, Utterance] | None = None
    ) -> list[Utterance]:
        """Of some that were measured. One is only as usable as its twin."""

        def weaker(utterance: Utterance) -> list[Facts]:
            twin = twins[utterance] if twins else utterance
            both = zip(self.facts[utterance], self.facts[twin], strict=True)
            return [min(pair, key=lambda each: each.available) for pair in both]

        usable, exclusions = screen({each: weaker(each) for each in utterances}, self.systems)
        self.exclusions += exclusions
        return usable

    @contextmanager
    def naming_exclusions(self) -> Iterator[None]:
        """For checks that passed before the audio was read, and may fail without some of it."""
        try:
            yield
        except Refusal as refusal:
            raise Refusal(" ".join([*self.warnings, str(refusal)])) from None

    @property
    def warnings(self) -> list[str]:
        """A sentence on what was left out, if anything was."""
        return [describe_exclusions(self.exclusions)] if self.exclusions else []

    def cut(self, protocol: Protocol, tested: Sequence[Utterance], run: Run) -> None:
        """Lower each amount to the median that the protocol's utterances hold, if that is less."""
        asked, held = self.for_test.amounts, self._medians(protocol, lambda each: each.available)
        supplied = {
            side: {
                label: min(own[label], held[side][label]) for label in own if label in held[side]
            }
            for side, own in asked.items()
        }
        if supplied != asked:
            self.for_test = replace(self.for_test, amounts=supplied)
            self.facts |= self.for_test.facts(tested, run, "Cutting test speech")

    def amounts(self, protocol: Protocol) -> Amounts:
        """What a test speaks for: the median amount of its utterances, as they are cut."""
        used = self._medians(protocol, lambda each: each.used)
        return {s: {label: float(np.round(n, 2)) for label, n in used[s].items()} for s in used}

    def _medians(self, protocol: Protocol, amount: Callable[[Facts], float]) -> Amounts:
        return {
            side: {
                system.label: median(amount(self.facts[each][number]) for each in utterances)
                for number, system in enumerate(self.systems)
            }
            for side, utterances in protocol.utterances.items()
        }


def ready(system: System, assets: Mapping[str, Path]) -> System:
    """The system with the files that it needs."""
    return system.with_assets(asset_contents([system], assets))


def asset_contents(systems: Sequence[System], assets: Mapping[str, Path]) -> dict[str, bytes]:
    """The files that these systems need, by SHA-256."""
    needed = (sha256 for system in systems for sha256 in system.assets())
    return {sha256: assets[sha256].read_bytes() for sha256 in needed if sha256 in assets}


def share_of(utterances: Sequence[Utterance], part: int, parts: int) -> list[Utterance]:
    """One worker's utterances. A speaker's stay together, since some are cut or decoded as one."""
    speakers = sorted({each.recording.speaker for each in utterances})
    own = set(speakers[part::parts])
    return [each for each in utterances if each.recording.speaker in own]
