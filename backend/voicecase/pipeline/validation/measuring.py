"""Measuring utterances for systems, through the cache."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, overload

import numpy as np

from voicecase.engine.arrays import Arrays
from voicecase.engine.audio import fingerprint
from voicecase.engine.audio.fingerprint import Fingerprint
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.diarisation import moments
from voicecase.engine.evidence import profile
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech, System
from voicecase.formats.audio import info
from voicecase.pipeline.cache import Cache, Shelf, key_of
from voicecase.pipeline.design import Amounts
from voicecase.pipeline.speech.utterances import Utterance

_PROFILE = "profile "

Original = Callable[[], Waveform]


@dataclass(frozen=True)
class Facts:
    """What measuring an utterance for a system showed, besides the measurement."""

    available: float
    used: float
    digest: str
    """Of the decoded audio, whatever file it came in."""
    profile: Arrays
    """Only the pitch, for a training utterance with no inferred condition."""
    fingerprint: Fingerprint
    tested: bool
    past_limit: bool
    """It has more marked audio than is read."""


@dataclass(frozen=True)
class Measurer:
    """Gives utterances' measurements, from the cache where it has them."""

    cache: Cache
    assets: Mapping[str, Path]
    systems: Sequence[System]
    for_training: bool
    amounts: Amounts
    with_moments: bool = False
    """Measure for the check for a second voice too, while the audio is at hand."""

    def facts(
        self, utterances: Sequence[Utterance], run: Run, stage: str
    ) -> dict[Utterance, list[Facts]]:
        """Measure what is not yet cached, and give each utterance's facts for each system."""
        sources: dict[str, list[Utterance]] = defaultdict(list)
        for utterance in utterances:
            sources[utterance.source].append(utterance)
        results = run.map(self._facts_of_source, list(sources.values()), stage)
        found = {utterance: facts for result in results for utterance, facts in result.items()}
        return {utterance: found[utterance] for utterance in utterances}

    def measurement(self, utterance: Utterance, system: System) -> Arrays:
        found = self.shelf(utterance).get(self.key(utterance, system))
        if found is not None:
            return found
        original = cache(utterance.original)
        return self._measure(utterance, system, self._speech(utterance, original), original)[1]

    def speech(self, utterance: Utterance) -> Speech:
        return self._speech(utterance, utterance.original)

    def heard(self, utterance: Utterance) -> Speech:
        """Its speech as the first system takes it."""
        return self._cut(utterance, self.systems[0], self.speech(utterance))

    def moments(self, utterance: Utterance) -> Arrays:
        """`moments.measure`, of what is `heard`."""
        key = self.moments_key(utterance)
        return self.shelf(utterance).remember(key, lambda: moments.measure(self.heard(utterance)))

    def moments_key(self, utterance: Utterance) -> str:
        first = self.systems[0]
        whose = self.key(utterance, first) if first.unit == "tokens" else utterance.key
        return key_of(whose, self._amount(utterance, first), "moments", moments.VERSION)

    def measurements(self, utterances: Sequence[Utterance], system: System) -> Sequence[Arrays]:
        return _OnDemand(self, utterances, system)

    def key(self, utterance: Utterance, system: System) -> str:
        return key_of(
            utterance.key,
            (utterance.recording.tokens, utterance.recording.formants)
            if system.unit == "tokens"
            else None,
            (system.name, system.version, system.measuring_settings()),
            (self.for_training, self._amount(utterance, system)),
        )

    def shelf(self, utterance: Utterance) -> Shelf:
        """Audio with a case's noise in it is erased with that case's files, too."""
        own, *others = utterance.sha256s
        return self.cache.of_recordings([own, *others]) if others else self.cache.of_recording(own)

    def _amount(self, utterance: Utterance, system: System) -> float | None:
        return self.amounts.get(utterance.side, {}).get(system.label) if utterance.side else None

    def _cut(self, utterance: Utterance, system: System, speech: Speech) -> Speech:
        amount = self._amount(utterance, system)
        return speech if amount is None else system.cut(speech, amount)

    def _speech(self, utterance: Utterance, original: Original) -> Speech:
        return utterance.speech(self.assets, self.shelf(utterance), original)

    def _facts_of_source(self, utterances: Sequence[Utterance]) -> dict[Utterance, list[Facts]]:
        """Its audio is decoded once for all the conditions that start from the same."""
        originals: dict[bool, Original] = {}
        found = {}
        for utterance in utterances:
            at_own_rate = bool(utterance.condition and utterance.condition.stated)
            found[utterance] = self._facts(
                utterance, originals.setdefault(at_own_rate, cache(utterance.original))
            )
        return found

    def _facts(self, utterance: Utterance, original: Original) -> list[Facts]:
        speech, facts = None, []
        for system in self.systems:
            found = self.shelf(utterance).get(self._facts_key(utterance, system))
            if found is None or not self.shelf(utterance).has(self.key(utterance, system)):
                speech = speech or self._speech(utterance, original)
                found = self._measure(utterance, system, speech, original)[0]
            available, used = found["amounts"].tolist()
            own = {n.removeprefix(_PROFILE): a for n, a in found.items() if n.startswith(_PROFILE)}
            digest, past_limit = str(found["digest"]), bool(found["past_limit"])
            tested = not self.for_training
            marks = Fingerprint(found["peaks"], found["contours"])
            facts.append(Facts(available, used, digest, own, marks, tested, past_limit))
        return facts

    def _facts_key(self, utterance: Utterance, system: System) -> str:
        return key_of(self.key(utterance, system), profile.VERSION, fingerprint.VERSION)

    def _measure(
        self, utterance: Utterance, system: System, speech: Speech, original: Original
    ) -> tuple[Arrays, Arrays]:
        available, cut = system.amount(speech), self._cut(utterance, system, speech)
        if self.with_moments and system is self.systems[0]:
            self.shelf(utterance).put(self.moments_key(utterance), moments.measure(cut))
        usable = available >= system.minimum_amount()
        whole = bool(utterance.simulated) or not self.for_training
        measures = profile.profile(cut, whole=whole) if usable else {}
        facts = {
            "amounts": np.array([available, system.amount(cut)]),
            **self._of_source(utterance, speech, original),
            **{_PROFILE + name: values for name, values in measures.items()},
        }
        measurement = system.measure(cut, for_training=self.for_training) if usable else {}
        self.shelf(utterance).put(self.key(utterance, system), measurement)
        self.shelf(utterance).put(self._facts_key(utterance, system), facts)
        return facts, measurement

    def _of_source(self, utterance: Utterance, speech: Speech, original: Original) -> Arrays:
        """Of the audio before any condition, whose noise many recordings share."""

        def measure() -> Arrays:
            waveform = original() if utterance.condition else speech.waveform
            return {
                "digest": np.array(hashlib.sha256(waveform.samples[::16].tobytes()).hexdigest()),
                **fingerprint.fingerprint(waveform)._asdict(),
                "past_limit": np.array(utterance.is_past_limit(waveform)),
            }

        if not utterance.condition:
            return measure()
        key = key_of(
            utterance.source, bool(utterance.condition.stated), fingerprint.VERSION, info.VERSION
        )
        return self.cache.of_recording(utterance.recording.sha256).remember(key, measure)


@dataclass(frozen=True)
class _OnDemand(Sequence[Arrays]):
    """Measurements that stay in the cache until they are read, so that training streams."""

    measurer: Measurer
    utterances: Sequence[Utterance]
    system: System

    def __len__(self) -> int:
        return len(self.utterances)

    @overload
    def __getitem__(self, place: int) -> Arrays: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Arrays]: ...
    def __getitem__(self, place: int | slice) -> Any:
        if isinstance(place, slice):
            return _OnDemand(self.measurer, self.utterances[place], self.system)
        return self.measurer.measurement(self.utterances[place], self.system)
