"""What the three kinds of study have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from voicecase.engine.arrays import Floats
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.engine.validation.trials import ScoredTrials
from voicecase.pipeline.checks.design import require_enough_trials
from voicecase.pipeline.design import Amounts
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import Exclusion, Role
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.studies.results import Findings
from voicecase.pipeline.studies.settings import (
    MismatchSettings,
    SessionsSettings,
    SufficiencySettings,
)
from voicecase.pipeline.studies.trainings import Training
from voicecase.pipeline.validation.protocol import Protocol, plan_trials

Settings = TypeVar("Settings", MismatchSettings, SessionsSettings, SufficiencySettings)
Likeness: TypeAlias = Literal["case", "other"]


class Part(NamedTuple):
    """The utterances of one role, in the case's circumstances or in the other ones."""

    role: Role
    like: Likeness = "case"


Parts: TypeAlias = Mapping[Part, Sequence[Utterance]]
Scores: TypeAlias = Callable[[Sequence[Training], str], Floats]
"""Some trainings' scores in the test of that name: (trials, trainings). It raises any Refusal."""


@dataclass(frozen=True)
class Conclusion:
    """A study's findings, with their trials."""

    findings: Findings
    trials: Mapping[str, ScoredTrials]
    """Those behind the main findings, by name."""


class Experiment(ABC, Generic[Settings]):
    """A study laid out over its utterances. Making one refuses data that cannot support it."""

    train: Sequence[Utterance]
    protocol: Protocol
    """The trials that a validation would make."""
    development_speakers = 0

    def __init__(self, settings: Settings, rows: Sequence[Sequence[System]], parts: Parts) -> None:
        """`rows` holds the systems to fuse, for each row of the grid."""
        self.settings: Settings = settings
        self.rows, self.systems = rows, rows[0]
        self.warnings: list[str] = []
        self.exclusions: list[Exclusion] = []
        self.limits: Amounts = {}
        """What test speech is cut to, once it has been measured."""
        self.amounts: Amounts = {}
        """The median that the test utterances then hold."""
        self._lay_out(parts)

    @abstractmethod
    def _lay_out(self, parts: Parts) -> None: ...

    @property
    @abstractmethod
    def training_count(self) -> int: ...

    @abstractmethod
    def trainings(self) -> list[Training]:
        """Every system that is to be trained, with its tests."""

    @abstractmethod
    def conclude(self, scores: Scores, run: Run) -> Conclusion: ...

    def _trials(self, utterances: Sequence[Utterance], who: str, way_out: str = "") -> Protocol:
        protocol = plan_trials(utterances, self.settings.match, {})
        require_enough_trials(protocol, self.systems, who, way_out)
        return protocol


def amounts_asked(seconds: Mapping[Side, float], systems: Sequence[System]) -> Amounts:
    """Those seconds, for each system that counts its speech in seconds."""
    timed = [system.label for system in systems if system.unit == "seconds"]
    return {side: dict.fromkeys(timed, seconds[side]) for side in SIDES if side in seconds}


def left_out(utterances: Sequence[Utterance], reason: str) -> list[Exclusion]:
    """An exclusion for each of their recordings."""
    names = dict.fromkeys(utterance.recording.name for utterance in utterances)
    return [Exclusion(name=name, reason=reason) for name in names]
