"""A cell: one system, trained once and scored on some sets of trials.

A cell's scores are kept in the cache, so workers can share a study and a stopped one resumes.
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
from voicecase.pipeline.measuring import Amounts, Measurer
from voicecase.pipeline.protocol import Protocol
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.takes import Take
from voicecase.pipeline.training import train
from voicecase.pipeline.versions import software_versions

_FIRST_STAGES = {"cepstra", "warping_s", "gaussians", "ubm_iterations", "ubm_frames"}
_KEPT_IN_MEMORY = 32

Test: TypeAlias = tuple[Protocol, Amounts]


@dataclass(frozen=True, eq=False)
class Cell:
    system: System
    seed: int
    train: Sequence[Take]
    tests: Mapping[str, Test]

    @cached_property
    def identity(self) -> str:
        """Tells the cells of one study apart."""
        return key_of(self.family, self.system.model_dump(), self.seed, list(self.tests))

    @cached_property
    def family(self) -> str:
        """Cells of one family share a background model, so one worker takes them all."""
        first_stages = self.system.model_dump(include=_FIRST_STAGES)
        return key_of(self.system.name, first_stages, [take.key for take in self.train])


def families(cells: Sequence[Cell]) -> list[list[Cell]]:
    grouped: dict[str, list[Cell]] = {}
    for cell in cells:
        grouped.setdefault(cell.family, []).append(cell)
    return list(grouped.values())


class Scorer:
    """Gives cells' scores from the cache, and computes those that are not there."""

    def __init__(self, for_training: Measurer, for_test: Measurer, run: Run) -> None:
        self._measurers, self._run = (for_training, for_test), run
        self._recent: dict[str, dict[str, Floats]] = {}

    def work_through(self, cells: Sequence[Cell]) -> None:
        """A cell that cannot be trained stops no other. `scores` gives its refusal."""
        for done, cell in enumerate(cells):
            with suppress(Refusal):
                self._score(cell, "Training and scoring", done, len(cells))
            self._run.progress("Training and scoring", done + 1, len(cells))

    def scores(self, cells: Sequence[Cell], test: str) -> Floats:
        """(trials, cells)"""
        if len(self._recent) > _KEPT_IN_MEMORY:
            self._recent.clear()
        for cell in cells:
            if cell.identity not in self._recent:
                self._recent[cell.identity] = self._score(cell, "Training on fewer speakers", 0, 0)
        return np.column_stack([self._recent[cell.identity][test] for cell in cells])

    def _score(self, cell: Cell, stage: str, done: int, total: int) -> dict[str, Floats]:
        steady = replace(self._run, progress=lambda *_: self._run.progress(stage, done, total))
        return _score_cell(cell, *self._measurers, steady)


def _score_cell(
    cell: Cell, for_training: Measurer, for_test: Measurer, run: Run
) -> dict[str, Floats]:
    """Each test's scores, in the order of its trials."""
    system, run = cell.system, replace(run, seed=cell.seed)
    # Tests that differ only in how they pair the same takes need one matrix of scores.
    matrix_of, needed = {}, {}
    for name, (protocol, amounts) in cell.tests.items():
        measurer, sides = replace(for_test, amounts=amounts), [protocol.takes[s] for s in SIDES]
        matrix_of[name] = key_of([[measurer.key(take, system) for take in each] for each in sides])
        needed[matrix_of[name]] = sides[0], sides[1], measurer

    def compute() -> Arrays:
        trained = train(system, cell.train, for_training, run)
        return {name: trained.score(*each, run) for name, each in needed.items()}

    key = key_of(
        (system.name, system.version, system.model_dump(), cell.seed, software_versions()),
        [for_training.key(take, system) for take in cell.train],
        [(take.recording.speaker, take.recording.session, take.side) for take in cell.train],
        sorted(needed),
    )
    tested = [take for questioned, known, _ in needed.values() for take in (*questioned, *known)]
    shelf = for_test.cache.of_recordings(t.recording.sha256 for t in (*cell.train, *tested))
    matrices = shelf.remember(key, compute)
    return {
        name: protocol.trial_scores(matrices[matrix_of[name]])
        for name, (protocol, _) in cell.tests.items()
    }
