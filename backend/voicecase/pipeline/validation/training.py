"""Training a system and scoring takes with it, reusing every stage that is cached."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System, TrainingSet
from voicecase.formats.archives.arrays import arrays_sha256
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.speech.utterances import Utterance, by_fold
from voicecase.pipeline.validation.measuring import Measurer

Representation: TypeAlias = Mapping[int, Arrays]
"""By fold. A test utterance is represented for its own, and an exhibit for all."""


@dataclass(frozen=True)
class Trained:
    """A system with a model for each fold, of which there is one unless speakers rotate."""

    system: System
    models: tuple[Parameters, ...]

    @cached_property
    def extractors(self) -> list[str]:
        """Each stands for all of a model that `represent` depends on."""
        return [arrays_sha256(self.system.extractor(model)) for model in self.models]

    @cached_property
    def digest(self) -> str:
        """Stands for all that its scores depend on."""
        return key_of(self.system.model_dump(), [arrays_sha256(m.arrays()) for m in self.models])

    def represent(
        self, utterances: Sequence[Utterance], measurer: Measurer, run: Run
    ) -> list[Representation]:
        """The population's utterances, through the cache."""
        found: dict[Utterance, Representation] = {}
        for fold in range(len(self.models)):
            own = [each for each in utterances if (each.recording.fold or 0) == fold]
            represented = self._represent(fold, own, measurer, run)
            found |= {each: {fold: arrays} for each, arrays in zip(own, represented, strict=True)}
        return [found[each] for each in utterances]

    def represent_pieces(self, measurements: Sequence[Arrays], run: Run) -> list[Representation]:
        """An exhibit's pieces."""
        folds = [self.system.represent(model, measurements, run) for model in self.models]
        return [dict(enumerate(piece)) for piece in zip(*folds, strict=True)]

    def score(
        self,
        questioned: Sequence[Utterance],
        known: Sequence[Utterance],
        measurer: Measurer,
        run: Run,
    ) -> Floats:
        """All pairs of utterances: (questioned, known)."""
        both = self.represent([*questioned, *known], measurer, run)
        return self.compare(both[: len(questioned)], both[len(questioned) :], run)

    def compare(
        self, questioned: Sequence[Representation], known: Sequence[Representation], run: Run
    ) -> Floats:
        """Each pair's mean score over the folds that both have, and 0 where they have none."""
        sums, counts = np.zeros((2, len(questioned), len(known)))
        for fold, model in enumerate(self.models):
            (rows, one), (columns, other) = _in_fold(questioned, fold), _in_fold(known, fold)
            if one and other:
                sums[np.ix_(rows, columns)] += self.system.score(model, one, other, run)
                counts[np.ix_(rows, columns)] += 1
        return sums / np.maximum(counts, 1)

    def strangeness(self, represented: Sequence[Representation], side: Side) -> Floats | None:
        """`System.strangeness`, as each one's mean over its folds."""
        rows: list[list[Floats]] = [[] for _ in represented]
        for fold, model in enumerate(self.models):
            places, own = _in_fold(represented, fold)
            values = self.system.strangeness(model, own, SIDES.index(side)) if own else ()
            if values is None:
                return None
            for place, row in zip(places, values, strict=True):
                rows[place].append(row)
        return np.array([np.mean(each, axis=0) for each in rows])

    def _represent(
        self, fold: int, utterances: Sequence[Utterance], measurer: Measurer, run: Run
    ) -> list[Arrays]:
        system, extractor = self.system, self.extractors[fold]
        keys = [key_of(measurer.key(each, system), extractor) for each in utterances]
        distinct = dict(zip(keys, utterances, strict=True))
        stored = {key: measurer.shelf(each).get(key) for key, each in distinct.items()}
        found = {key: arrays for key, arrays in stored.items() if arrays is not None}
        if missing := {key: each for key, each in distinct.items() if key not in found}:
            needed = list(missing.values())
            run = _remembering(run, system, needed, measurer)
            fresh = system.represent(self.models[fold], measurer.measurements(needed, system), run)
            for (key, each), arrays in zip(missing.items(), fresh, strict=True):
                found[key] = measurer.shelf(each).put(key, arrays)
        return [found[key] for key in keys]


def _in_fold(represented: Sequence[Representation], fold: int) -> tuple[list[int], list[Arrays]]:
    places = [place for place, each in enumerate(represented) if fold in each]
    return places, [represented[place][fold] for place in places]


def strangeness(
    trained: Sequence[Trained], representations: Sequence[Sequence[Representation]], side: Side
) -> Floats:
    """The logs of `System.strangeness`, a row for each recording. It may have no columns.

    The first two are means over the systems that can tell, and all their further ones follow.
    """
    every = (
        each.strangeness(own, side) for each, own in zip(trained, representations, strict=True)
    )
    told = [np.log(values + 1e-9) for values in every if values is not None]
    if not told:
        return np.zeros((len(representations[0]), 0))
    return np.hstack([np.mean([t[:, :2] for t in told], axis=0), *(t[:, 2:] for t in told)])


def train(system: System, utterances: Sequence[Utterance], measurer: Measurer, run: Run) -> Trained:
    """Once for each fold, without that fold's speakers."""

    def fitted(own: Sequence[Utterance]) -> Parameters:
        training = TrainingSet(measurer.measurements(own, system), *np.array(_labels(own)).T)
        return system.train(training, _remembering(run, system, own, measurer))

    return Trained(system, tuple(map(fitted, by_fold(utterances))))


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
