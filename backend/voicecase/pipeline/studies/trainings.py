"""A study is many trainings, each of one system that is then scored on some sets of trials.

Their scores are kept in the cache, so workers can share a study and a stopped one resumes.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.design import Amounts
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.corpus import Corpus
from voicecase.pipeline.validation.protocol import Protocol
from voicecase.pipeline.validation.training import train
from voicecase.pipeline.versions import software_versions

_FIRST_STAGES = {"cepstra", "warping_s", "gaussians", "ubm_iterations", "ubm_frames"}
_KEPT_IN_MEMORY = 32

Test: TypeAlias = tuple[Protocol, Amounts]


@dataclass(frozen=True, eq=False)
class Training:
    """One system, its training utterances, and the tests that it is scored on."""

    system: System
    seed: int
    train: Sequence[Utterance]
    tests: Mapping[str, Test]

    @cached_property
    def identity(self) -> str:
        """Tells the trainings of one study apart."""
        return key_of(self.family, self.system.model_dump(), self.seed, list(self.tests))

    @cached_property
    def family(self) -> str:
        """Trainings of one family share a background model, so one worker takes them all."""
        first_stages = self.system.model_dump(include=_FIRST_STAGES)
        return key_of(self.system.name, first_stages, [utterance.key for utterance in self.train])


def families(trainings: Sequence[Training]) -> list[list[Training]]:
    """Group the trainings that share cached work."""
    grouped: dict[str, list[Training]] = {}
    for training in trainings:
        grouped.setdefault(training.family, []).append(training)
    return list(grouped.values())


class Scorer:
    """Gives trainings' scores from the cache, and computes those that are not there."""

    def __init__(self, corpus: Corpus, run: Run) -> None:
        self._corpus, self._run = corpus, run
        self._recent: dict[str, dict[str, Floats]] = {}

    def work_through(self, trainings: Sequence[Training]) -> None:
        """A training that cannot be trained stops no other. `scores` gives its refusal."""
        for done, training in enumerate(trainings):
            with suppress(Refusal):
                self._score(training, "Training and scoring", done, len(trainings))
            self._run.progress("Training and scoring", done + 1, len(trainings))

    def scores(self, trainings: Sequence[Training], test: str) -> Floats:
        """(trials, trainings)"""
        if len(self._recent) > _KEPT_IN_MEMORY:
            self._recent.clear()
        for training in trainings:
            if training.identity not in self._recent:
                self._recent[training.identity] = self._score(
                    training, "Training on fewer speakers", 0, 0
                )
        return np.column_stack([self._recent[training.identity][test] for training in trainings])

    def _score(self, training: Training, stage: str, done: int, total: int) -> dict[str, Floats]:
        steady = replace(self._run, progress=lambda *_: self._run.progress(stage, done, total))
        return _score_training(training, self._corpus, steady)


def _score_training(training: Training, corpus: Corpus, run: Run) -> dict[str, Floats]:
    """Each test's scores, in the order of its trials."""
    for_training, for_test = corpus.for_training, corpus.for_test
    system, run = training.system, replace(run, seed=training.seed)
    # Tests that differ only in how they pair the same utterances need one matrix of scores.
    matrix_of, needed = {}, {}
    for name, (protocol, amounts) in training.tests.items():
        measurer, sides = (
            replace(for_test, amounts=amounts),
            [protocol.utterances[s] for s in SIDES],
        )
        matrix_of[name] = key_of(
            [[measurer.key(utterance, system) for utterance in each] for each in sides]
        )
        needed[matrix_of[name]] = sides[0], sides[1], measurer

    def compute() -> Arrays:
        trained = train(system, training.train, for_training, run)
        return {name: trained.score(*each, run) for name, each in needed.items()}

    key = key_of(
        (system.name, system.version, system.model_dump(), training.seed, software_versions()),
        [for_training.key(utterance, system) for utterance in training.train],
        [
            (utterance.recording.speaker, utterance.recording.session, utterance.side)
            for utterance in training.train
        ],
        sorted(needed),
    )
    tested = [
        utterance for questioned, known, _ in needed.values() for utterance in (*questioned, *known)
    ]
    shelf = for_test.cache.of_recordings(
        sha256 for each in (*training.train, *tested) for sha256 in each.sha256s
    )
    matrices = shelf.remember(key, compute)
    return {
        name: protocol.trial_scores(matrices[matrix_of[name]])
        for name, (protocol, _) in training.tests.items()
    }
