"""What a validation is asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from voicecase.engine.conditions.chain import Condition
from voicecase.engine.systems.base import System
from voicecase.pipeline.recording import Recording, Side

MIN_SHARE_OF_AMOUNT = 0.8
"""Of a validation's amount of speech, the least that an exhibit may hold."""


@dataclass(frozen=True)
class Design:
    train: Sequence[Recording]
    test: Sequence[Recording]
    systems: Sequence[System]
    """Several are fused."""
    match: Sequence[str] = ()
    """Attributes in which a trial's recordings must agree."""
    conditions: Mapping[Side, Condition] = field(default_factory=dict)
    """What to simulate on each side. A side without one is used as recorded."""
    assets: Mapping[str, Path] = field(default_factory=dict)
    """The files that conditions and systems name by SHA-256: noise, rooms, neural models."""
    amounts: Mapping[Side, Mapping[str, float]] = field(default_factory=dict)
    """Each system's amount of speech, by name, to cut each side's test recordings to."""
    combined: Mapping[Side, int] = field(default_factory=dict)
    """How many recordings, of different sessions, each trial combines on a side. Otherwise one."""
    seed: int = 0
