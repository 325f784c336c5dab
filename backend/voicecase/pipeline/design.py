"""What a validation is asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from voicecase.engine.conditions.chain import Condition
from voicecase.engine.conditions.presets import INFERRED
from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.sharing import Sharing
from voicecase.engine.systems.base import System
from voicecase.formats.tables.cells import label_key
from voicecase.formats.tables.reading import column_name
from voicecase.pipeline.recording import SIDES, Recording, Side, Snapshot

Amounts = Mapping[Side, Mapping[str, float]]
"""For each side, each system's amount of speech, by its label."""
MIN_SHARE_OF_AMOUNT = 0.8
"""Of a validation's amount of speech, the least that an exhibit may hold."""


@dataclass(frozen=True)
class Design:
    """The speakers, systems, conditions and amounts of one validation."""

    train: Sequence[Recording]
    test: Sequence[Recording]
    systems: Sequence[System]
    """Several are fused."""
    match: Sequence[str] | None = None
    """Attributes in which a trial's recordings must agree. By default sex and language."""
    conditions: Mapping[Side, Condition] = field(default_factory=dict)
    """What to simulate on each side. A side without one is used as recorded."""
    assets: Mapping[str, Path] = field(default_factory=dict)
    """The files that conditions and systems name by SHA-256: noise, rooms, neural models."""
    amounts: Amounts = field(default_factory=dict)
    """What to cut each side's test recordings to."""
    combined: Mapping[Side, int] = field(default_factory=dict)
    """How many recordings, of different sessions, each trial combines on a side. Otherwise one."""
    seed: int = 0
    like: Mapping[Side, Sequence[Recording]] = field(default_factory=dict)
    """The exhibits that it is for, as `design_like` sets them. Their fit is tested."""
    sharing: Sharing = "unknown"
    """Whether the two sides' exhibits are known to share a line, device or room."""

    @cached_property
    def paired_by(self) -> tuple[str, ...]:
        exhibits = [each for recordings in self.like.values() for each in recordings]
        return tuple(default_match(self.test, exhibits) if self.match is None else self.match)


def matched_columns(match: Sequence[str] | None) -> list[str] | None:
    """From the columns as a user names them. None stands for the default."""
    columns = [column_name(column) for column in match or ()]
    if "none" in columns and len(set(columns)) > 1:
        raise Refusal("Matching on none turns pairing off, so it cannot go with other columns.")
    return [column for column in columns if column != "none"] if columns else None


def default_match(test: Sequence[Recording], exhibits: Sequence[Recording]) -> list[str]:
    """Trials across sexes or languages are easy, and would flatter the system.

    Languages are left unmatched where the exhibits, or the population's two sides, differ in them.
    """
    names = ["gender", "sex"]
    questioned, known = (
        _values([each for each in test if each.side in (None, side)], "language") for side in SIDES
    )
    if questioned & known and one_language(exhibits):
        names.append("language")
    return sorted(name for name in names if len(_values(test, name)) > 1)


def one_language(exhibits: Sequence[Recording | Snapshot]) -> bool:
    """Whether none is known to be in another language than the rest."""
    return len(_values(exhibits, "language")) < 2


def _values(recordings: Sequence[Recording | Snapshot], attribute: str) -> set[str]:
    return {label_key(each.attributes.get(attribute, "")) for each in recordings} - {""}


def case_conditions(chosen: Mapping[Side, Condition | None]) -> dict[Side, Condition]:
    """A side that is not named is inferred, and one that is None is used as recorded."""
    return {side: each for side in SIDES if (each := chosen.get(side, INFERRED))}
