"""Measuring takes for systems, through the cache."""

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
from voicecase.engine.evidence import profile
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech, System
from voicecase.formats.audio import info
from voicecase.pipeline.cache import Cache, Shelf, key_of
from voicecase.pipeline.recording import Side
from voicecase.pipeline.takes import Take

_PROFILE = "profile "

Original = Callable[[], Waveform]
Amounts = Mapping[Side, Mapping[str, float]]


@dataclass(frozen=True)
class Facts:
    """What measuring a take for a system showed, besides the measurement."""

    available: float
    used: float
    digest: str
    """Of the decoded audio, whatever file it came in."""
    profile: Arrays
    """Only the pitch, for a training take with no inferred condition."""
    fingerprint: Fingerprint
    tested: bool
    past_limit: bool
    """It has more marked audio than is read."""


@dataclass(frozen=True)
class Measurer:
    cache: Cache
    assets: Mapping[str, Path]
    systems: Sequence[System]
    for_training: bool
    amounts: Amounts

    def facts(self, takes: Sequence[Take], run: Run, stage: str) -> dict[Take, list[Facts]]:
        """Measure what is not yet cached, and give each take's facts for each system."""
        sources: dict[str, list[Take]] = defaultdict(list)
        for take in takes:
            sources[take.source].append(take)
        results = run.map(self._facts_of_source, list(sources.values()), stage)
        found = {take: facts for result in results for take, facts in result.items()}
        return {take: found[take] for take in takes}

    def measurement(self, take: Take, system: System) -> Arrays:
        found = self.shelf(take).get(self.key(take, system))
        if found is not None:
            return found
        original = cache(take.original)
        return self._measure(take, system, self._speech(take, original), original)[1]

    def speech(self, take: Take) -> Speech:
        return self._speech(take, take.original)

    def measurements(self, takes: Sequence[Take], system: System) -> Sequence[Arrays]:
        return _OnDemand(self, takes, system)

    def key(self, take: Take, system: System) -> str:
        return key_of(
            take.key,
            (take.recording.tokens, take.recording.formants) if system.unit == "tokens" else None,
            (system.name, system.version, system.measuring_settings()),
            (self.for_training, self._amount(take, system)),
        )

    def shelf(self, take: Take) -> Shelf:
        """Audio with a case's noise in it is erased with that case's files, too."""
        own, *others = take.sha256s
        return self.cache.of_recordings([own, *others]) if others else self.cache.of_recording(own)

    def _amount(self, take: Take, system: System) -> float | None:
        return self.amounts.get(take.side, {}).get(system.name) if take.side else None

    def _speech(self, take: Take, original: Original) -> Speech:
        return take.speech(self.assets, self.shelf(take), original)

    def _facts_of_source(self, takes: Sequence[Take]) -> dict[Take, list[Facts]]:
        """Its audio is decoded once for all the conditions that start from the same."""
        originals: dict[bool, Original] = {}
        found = {}
        for take in takes:
            at_own_rate = bool(take.condition and take.condition.stated)
            found[take] = self._facts(take, originals.setdefault(at_own_rate, cache(take.original)))
        return found

    def _facts(self, take: Take, original: Original) -> list[Facts]:
        speech, facts = None, []
        for system in self.systems:
            found = self.shelf(take).get(self._facts_key(take, system))
            if found is None or not self.shelf(take).has(self.key(take, system)):
                speech = speech or self._speech(take, original)
                found = self._measure(take, system, speech, original)[0]
            available, used = found["amounts"].tolist()
            own = {n.removeprefix(_PROFILE): a for n, a in found.items() if n.startswith(_PROFILE)}
            digest, past_limit = str(found["digest"]), bool(found["past_limit"])
            tested = not self.for_training
            marks = Fingerprint(found["peaks"], found["contours"])
            facts.append(Facts(available, used, digest, own, marks, tested, past_limit))
        return facts

    def _facts_key(self, take: Take, system: System) -> str:
        return key_of(self.key(take, system), profile.VERSION, fingerprint.VERSION)

    def _measure(
        self, take: Take, system: System, speech: Speech, original: Original
    ) -> tuple[Arrays, Arrays]:
        available, amount = system.amount(speech), self._amount(take, system)
        cut = speech if amount is None else system.cut(speech, amount)
        usable = available >= system.minimum_amount()
        whole = bool(take.passage) or not self.for_training
        measures = profile.profile(cut, whole=whole) if usable else {}
        facts = {
            "amounts": np.array([available, system.amount(cut)]),
            **self._of_source(take, speech, original),
            **{_PROFILE + name: values for name, values in measures.items()},
        }
        measurement = system.measure(cut, for_training=self.for_training) if usable else {}
        self.shelf(take).put(self.key(take, system), measurement)
        self.shelf(take).put(self._facts_key(take, system), facts)
        return facts, measurement

    def _of_source(self, take: Take, speech: Speech, original: Original) -> Arrays:
        """Of the audio before any condition, whose noise many recordings share."""

        def measure() -> Arrays:
            waveform = original() if take.condition else speech.waveform
            return {
                "digest": np.array(hashlib.sha256(waveform.samples[::16].tobytes()).hexdigest()),
                **fingerprint.fingerprint(waveform)._asdict(),
                "past_limit": np.array(take.is_past_limit(waveform)),
            }

        if not take.condition:
            return measure()
        key = key_of(take.source, bool(take.condition.stated), fingerprint.VERSION, info.VERSION)
        return self.cache.of_recording(take.recording.sha256).remember(key, measure)


@dataclass(frozen=True)
class _OnDemand(Sequence[Arrays]):
    """Measurements that stay in the cache until they are read, so that training streams."""

    measurer: Measurer
    takes: Sequence[Take]
    system: System

    def __len__(self) -> int:
        return len(self.takes)

    @overload
    def __getitem__(self, place: int) -> Arrays: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Arrays]: ...
    def __getitem__(self, place: int | slice) -> Any:
        if isinstance(place, slice):
            return _OnDemand(self.measurer, self.takes[place], self.system)
        return self.measurer.measurement(self.takes[place], self.system)
