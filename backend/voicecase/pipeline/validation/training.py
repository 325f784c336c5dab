"""Training a system and scoring takes with it, reusing every stage that is cached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System, TrainingSet
from voicecase.formats.archives.arrays import arrays_sha256
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.measuring import Measurer


@dataclass(frozen=True)
class Trained:
    system: System
    model: Parameters

    @cached_property
    def _extractor(self) -> str:
        return arrays_sha256(self.system.extractor(self.model))

    def represent(
        self, utterances: Sequence[Utterance], measurer: Measurer, run: Run
    ) -> list[Arrays]:
        keys = [
            key_of(measurer.key(utterance, self.system), self._extractor)
            for utterance in utterances
        ]
        distinct = dict(zip(keys, utterances, strict=True))
        stored = {key: measurer.shelf(utterance).get(key) for key, utterance in distinct.items()}
        found = {key: arrays for key, arrays in stored.items() if arrays is not None}
        if missing := {key: utterance for key, utterance in distinct.items() if key not in found}:
            needed = list(missing.values())
            measurements = measurer.measurements(needed, self.system)
            run = _remembering(run, self.system, needed, measurer)
            fresh = self.system.represent(self.model, measurements, run)
            for (key, utterance), arrays in zip(missing.items(), fresh, strict=True):
                found[key] = measurer.shelf(utterance).put(key, arrays)
        return [found[key] for key in keys]

    def score(
        self,
        questioned: Sequence[Utterance],
        known: Sequence[Utterance],
        measurer: Measurer,
        run: Run,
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


def train(system: System, utterances: Sequence[Utterance], measurer: Measurer, run: Run) -> Trained:
    training = TrainingSet(
        measurer.measurements(utterances, system), *np.array(_labels(utterances)).T
    )
    return Trained(system, system.train(training, _remembering(run, system, utterances, measurer)))


def _labels(utterances: Sequence[Utterance]) -> list[tuple[str, str, str]]:
    return [
        (utterance.recording.speaker, utterance.recording.session, utterance.side or "")
        for utterance in utterances
    ]


def _remembering(
    run: Run, system: System, utterances: Sequence[Utterance], measurer: Measurer
) -> Run:
    data = key_of(
        [measurer.key(utterance, system) for utterance in utterances], _labels(utterances)
    )
    shelf = measurer.cache.of_recordings(
        sha256 for utterance in utterances for sha256 in utterance.sha256s
    )

    def remember(key: object, compute: Callable[[], Arrays]) -> Arrays:
        return shelf.remember(key_of(data, key), compute)

    return replace(run, remember=remember)
