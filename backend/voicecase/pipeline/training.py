"""Training a system and scoring takes with it, reusing every stage that is cached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System, Training
from voicecase.formats.arrays import arrays_sha256
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.measuring import Measurer
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.takes import Take


@dataclass(frozen=True)
class Trained:
    system: System
    model: Arrays

    @cached_property
    def _extractor(self) -> str:
        return arrays_sha256(self.system.extractor(self.model))

    def represent(self, takes: Sequence[Take], measurer: Measurer, run: Run) -> list[Arrays]:
        keys = [key_of(measurer.key(take, self.system), self._extractor) for take in takes]
        distinct = dict(zip(keys, takes, strict=True))
        stored = {key: measurer.shelf(take).get(key) for key, take in distinct.items()}
        found = {key: arrays for key, arrays in stored.items() if arrays is not None}
        if missing := {key: take for key, take in distinct.items() if key not in found}:
            needed = list(missing.values())
            measurements = measurer.measurements(needed, self.system)
            run = _remembering(run, self.system, needed, measurer)
            fresh = self.system.represent(self.model, measurements, run)
            for (key, take), arrays in zip(missing.items(), fresh, strict=True):
                found[key] = measurer.shelf(take).put(key, arrays)
        return [found[key] for key in keys]

    def score(
        self, questioned: Sequence[Take], known: Sequence[Take], measurer: Measurer, run: Run
    ) -> Floats:
        """All pairs: (questioned, known)."""
        both = self.represent([*questioned, *known], measurer, run)
        return self.system.score(self.model, both[: len(questioned)], both[len(questioned) :], run)


def strangeness(
    trained: Sequence[Trained], representations: Sequence[Sequence[Arrays]], side: Side
) -> Floats:
    """The logs of `System.strangeness`, a row for each recording. It may have no columns.

    The first two are means over the systems that can tell, and all their further ones follow.
    """
    every = (
        each.system.strangeness(each.model, own, SIDES.index(side))
        for each, own in zip(trained, representations, strict=True)
    )
    told = [np.log(values + 1e-9) for values in every if values is not None]
    if not told:
        return np.zeros((len(representations[0]), 0))
    return np.hstack([np.mean([t[:, :2] for t in told], axis=0), *(t[:, 2:] for t in told)])


def train(system: System, takes: Sequence[Take], measurer: Measurer, run: Run) -> Trained:
    training = Training(measurer.measurements(takes, system), *np.array(_labels(takes)).T)
    return Trained(system, system.train(training, _remembering(run, system, takes, measurer)))


def _labels(takes: Sequence[Take]) -> list[tuple[str, str, str]]:
    return [(take.recording.speaker, take.recording.session, take.side or "") for take in takes]


def _remembering(run: Run, system: System, takes: Sequence[Take], measurer: Measurer) -> Run:
    data = key_of([measurer.key(take, system) for take in takes], _labels(takes))
    shelf = measurer.cache.of_recordings(sha256 for take in takes for sha256 in take.sha256s)

    def remember(key: object, compute: Callable[[], Arrays]) -> Arrays:
        return shelf.remember(key_of(data, key), compute)

    return replace(run, remember=remember)
