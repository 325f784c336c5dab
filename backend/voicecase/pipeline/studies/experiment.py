"""What the three kinds of study have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.calibration.cross_validation import require_feasible
from voicecase.engine.calibration.settings import CalibrationSettings, for_fusion
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.engine.validation.trials import ScoredTrials
from voicecase.pipeline.measuring import Amounts
from voicecase.pipeline.protocol import MIN_TEST_SPEAKERS, Protocol, plan_trials
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import Exclusion
from voicecase.pipeline.studies.cells import Cell
from voicecase.pipeline.studies.results import Findings, Role
from voicecase.pipeline.studies.settings import (
    MismatchSettings,
    SessionsSettings,
    SufficiencySettings,
)
from voicecase.pipeline.takes import Take

Settings = TypeVar("Settings", MismatchSettings, SessionsSettings, SufficiencySettings)
Likeness: TypeAlias = Literal["case", "other"]


class Part(NamedTuple):
    """The takes of one role, in the case's circumstances or in the other ones."""

    role: Role
    like: Likeness = "case"


Parts: TypeAlias = Mapping[Part, Sequence[Take]]
Scores: TypeAlias = Callable[[Sequence[Cell], str], Floats]
"""The scores of some cells in the test of that name: (trials, cells). It raises their Refusal."""


@dataclass(frozen=True)
class Conclusion:
    findings: Findings
    trials: Mapping[str, ScoredTrials]
    """Those behind the main findings, by name."""


class Experiment(ABC, Generic[Settings]):
    """A study laid out over its takes. Making one refuses data that cannot support it."""

    train: Sequence[Take]
    protocol: Protocol
    """The trials that a validation would make."""
    development_speakers = 0

    def __init__(self, settings: Settings, rows: Sequence[Sequence[System]], parts: Parts) -> None:
        """`rows` holds the systems to fuse, for each row of the grid."""
        self.settings: Settings = settings
        self.rows, self.systems = rows, rows[0]
        self.warnings: list[str] = []
        self.exclusions: list[Exclusion] = []
        self._lay_out(parts)

    @abstractmethod
    def _lay_out(self, parts: Parts) -> None: ...

    @property
    @abstractmethod
    def trainings(self) -> int: ...

    @abstractmethod
    def cells(self, supply: Amounts) -> list[Cell]:
        """`supply` is the median amount that the test takes hold."""

    @abstractmethod
    def conclude(self, supply: Amounts, scores: Scores, run: Run) -> Conclusion: ...

    def _trials(self, takes: Sequence[Take], who: str, way_out: str = "") -> Protocol:
        protocol = plan_trials(takes, self.settings.match, {})
        if protocol.repeated_speakers < MIN_TEST_SPEAKERS:
            raise Refusal(
                f"{protocol.repeated_speakers} {who} have usable recordings from two sessions, "
                f"for both sides, and this study needs at least {MIN_TEST_SPEAKERS}. "
                f"{way_out or 'Add speakers or sessions.'}"
            )
        if protocol.pairs.same.all():
            raise Refusal(f"No two {who} agree in {' and '.join(self.settings.match)}.")
        pairs, settings = protocol.pairs, calibration_settings(self.systems)
        require_feasible(len(pairs.same), len(pairs.speakers), len(self.systems), settings)
        return protocol


def amounts_asked(seconds: Mapping[Side, float], systems: Sequence[System]) -> Amounts:
    timed = [system.name for system in systems if system.unit == "seconds"]
    return {side: dict.fromkeys(timed, seconds[side]) for side in SIDES if side in seconds}


def calibration_settings(systems: Sequence[System]) -> CalibrationSettings:
    return for_fusion(system.calibration for system in systems)


def named_trials(protocol: Protocol, scores: Floats, log10_lr: Floats) -> ScoredTrials:
    pairs = protocol.pairs
    questioned, known = (np.array(protocol.names(side))[protocol.chosen[side]] for side in SIDES)
    score = scores[:, 0] if scores.shape[1] == 1 else log10_lr * np.log(10)
    return ScoredTrials(
        pairs.questioned_speaker, pairs.known_speaker, log10_lr, questioned, known, score
    )


def left_out(takes: Sequence[Take], reason: str) -> list[Exclusion]:
    names = dict.fromkeys(take.recording.name for take in takes)
    return [Exclusion(name=name, reason=reason) for name in names]
