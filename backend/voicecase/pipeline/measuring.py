"""Measuring takes for systems, through the cache."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload

import numpy as np

from voicecase.engine.arrays import Arrays, Floats, Ints
from voicecase.engine.audio import fingerprint
from voicecase.engine.evidence import typicality
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech, System
from voicecase.pipeline.cache import Cache, Shelf, key_of
from voicecase.pipeline.recording import Side
from voicecase.pipeline.takes import MAX_MARKED_S, Take

_TRAINING_FINGERPRINT_S = 15

Amounts = Mapping[Side, Mapping[str, float]]


@dataclass(frozen=True)
class Facts:
    """What measuring a take for a system showed, besides the measurement."""

    available: float
    used: float
    digest: str
    """Of the decoded audio, whatever file it came in."""
    profile: Floats
    """Empty for a training take."""
    fingerprint: Ints


@dataclass(frozen=True)
class Measurer:
    cache: Cache
    assets: Mapping[str, Path]
    systems: Sequence[System]
    for_training: bool
    amounts: Amounts

    def facts(self, takes: Sequence[Take], run: Run, stage: str) -> dict[Take, list[Facts]]:
        """Measure what is not yet cached, and give each take's facts for each system."""
        keys = [tuple(self.key(take, system) for system in self.systems) for take in takes]
        distinct = dict(zip(keys, takes, strict=True))
        results = run.map(self._facts, list(distinct.values()), stage)
        found = dict(zip(distinct, results, strict=True))
        return {take: found[key] for take, key in zip(takes, keys, strict=True)}

    def measurement(self, take: Take, system: System) -> Arrays:
        found = self.shelf(take).get(self.key(take, system))
        return self._measure(take, system, self._speech(take))[1] if found is None else found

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
        return self.cache.of_recording(take.recording.sha256)

    def _amount(self, take: Take, system: System) -> float | None:
        return self.amounts.get(take.side, {}).get(system.name) if take.side else None

    def _speech(self, take: Take) -> Speech:
        return take.speech(self.assets, self.shelf(take))

    def _facts(self, take: Take) -> list[Facts]:
        speech, facts = None, []
        for system in self.systems:
            found = self.shelf(take).get(self._facts_key(take, system))
            if found is None or not self.shelf(take).has(self.key(take, system)):
                speech = speech or self._speech(take)
                found = self._measure(take, system, speech)[0]
            available, used = found["amounts"].tolist()
            digest = str(found["digest"])
            facts.append(Facts(available, used, digest, found["profile"], found["fingerprint"]))
        return facts

    def _facts_key(self, take: Take, system: System) -> str:
        return key_of(self.key(take, system), typicality.VERSION, fingerprint.VERSION)

    def _measure(self, take: Take, system: System, speech: Speech) -> tuple[Arrays, Arrays]:
        available, amount = system.amount(speech), self._amount(take, system)
        cut = speech if amount is None else system.cut(speech, amount)
        usable = available >= system.minimum_amount()
        tested = usable and not self.for_training
        facts = {
            "amounts": np.array([available, system.amount(cut)]),
            "digest": np.array(hashlib.sha256(speech.waveform.samples[::16].tobytes()).hexdigest()),
            "profile": typicality.profile(cut.waveform, cut.active) if tested else np.zeros(0),
            "fingerprint": self._fingerprint(take, speech) if usable else np.zeros(0, int),
        }
        measurement = system.measure(cut, for_training=self.for_training) if usable else {}
        self.shelf(take).put(self.key(take, system), measurement)
        self.shelf(take).put(self._facts_key(take, system), facts)
        return facts, measurement

    def _fingerprint(self, take: Take, speech: Speech) -> Ints:
        """Of the audio before any condition, whose noise many recordings share.

        The start of a training recording is enough to find it in a test recording.
        """
        limit_s = _TRAINING_FINGERPRINT_S if self.for_training else MAX_MARKED_S
        if not take.condition:
            return fingerprint.fingerprint(speech.waveform.between(0, limit_s))
        key = key_of(take.source, limit_s, fingerprint.VERSION)
        return self.shelf(take).remember(
            key, lambda: {"peaks": fingerprint.fingerprint(take.read(8000, limit_s))}
        )["peaks"]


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
