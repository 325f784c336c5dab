"""What validations and comparisons store. Reports show these and compute nothing."""

from typing import Any, Literal, TypeAlias

from pydantic import Field

from voicecase.engine.audio.segments import Segment
from voicecase.engine.calibration.model import Calibration
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.settings import Frozen, absent
from voicecase.engine.systems.base import Unit
from voicecase.engine.validation.results import DistinctPairs, Evaluation, Interval
from voicecase.pipeline.recording import Side

Verdict: TypeAlias = Literal["acceptable", "needs_reason", "unusable"]


class Counts(Frozen):
    train_speakers: int
    train_recordings: int
    test_speakers: int
    test_speakers_with_two_sessions: int
    questioned_recordings: int
    known_recordings: int
    same_trials: int
    different_trials: int
    distinct: DistinctPairs | None = Field(None, exclude_if=absent)
    """Version 0.1.0 did not count them."""


class Exclusion(Frozen):
    """A recording, or a group of pairs, that was not used."""

    name: str
    reason: str


class Preview(Frozen):
    """What a design would do, known before any audio is read."""

    counts: Counts
    warnings: tuple[str, ...]
    refusal: str | None


class SystemResult(Frozen):
    name: str
    description: str
    version: int
    settings: dict[str, Any]
    choices: dict[str, str]
    """What training chose from the data."""
    unit: Unit
    cllr: float
    """Of this system by itself, which differs from the validation's only in a fusion."""
    amounts: dict[Side, float]
    """The median amount of speech in each side's test recordings."""


class SideResult(Frozen):
    """What one side's test recordings were like."""

    condition: Condition | None
    combined: int
    styles: tuple[str, ...]
    languages: tuple[str, ...]


class Input(Frozen):
    name: str
    sha256: str
    role: Literal["train", "test"]
    speaker: str
    session: str


class ValidationResult(Frozen):
    evaluation: Evaluation
    verdict: Verdict
    counts: Counts
    systems: tuple[SystemResult, ...]
    calibration: Calibration
    """Fitted on all trials, for the case's own score."""
    sides: dict[Side, SideResult]
    gap_days: Interval | None
    """The least and the most days between the recordings of a same-speaker trial, if dated."""
    match: tuple[str, ...]
    seed: int
    exclusions: tuple[Exclusion, ...]
    warnings: tuple[str, ...]
    inputs: tuple[Input, ...]
    versions: dict[str, str]


class AmountUsed(Frozen):
    system: str
    unit: Unit
    available: float
    used: float


class ExhibitUse(Frozen):
    name: str
    side: Side
    sha256: str
    channel: int | None
    regions: tuple[Segment, ...] | None
    amounts: tuple[AmountUsed, ...]


class Comparison(Frozen):
    log10_lr: float
    """Capped at the validation's bounds."""
    log10_lr_unbounded: float
    bounds: Interval
    scores: dict[str, float]
    exhibits: tuple[ExhibitUse, ...]
    notes: tuple[str, ...]
    """What was cut, capped or combined."""
    differences: tuple[str, ...]
    """How the exhibits differ from the validation data in style, language and time gap."""
    system_sha256: str
    versions: dict[str, str]


class Lookalike(Frozen):
    """A population recording that scores against the suspect as their own recordings would."""

    name: str
    sha256: str
    speaker: str
    log10_lr: float
