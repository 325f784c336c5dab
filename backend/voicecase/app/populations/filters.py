"""Which recordings of a population are meant: as a value, as a query and in words."""

import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import Field, model_validator
from sqlalchemy import ColumnElement, Select, and_, func, or_, select, true
from sqlalchemy.orm import aliased

from voicecase.app.http.schemas import Input, Name
from voicecase.app.populations.tables import PopulationRecording, RecordingAttribute, RecordingCopy

BOTH_SIDES = "both"
LABELS: dict[str, Any] = {
    "speaker": PopulationRecording.speaker,
    "session": PopulationRecording.session,
    "condition": func.coalesce(PopulationRecording.condition, BOTH_SIDES),
}
# A manifest's column names hold no spaces, so they cannot clash with these.
MEASURES: dict[str, Any] = {
    "net speech (s)": PopulationRecording.net_speech_s,
    "SNR (dB)": PopulationRecording.snr_db,
}

Bound = Annotated[float, Field(strict=True)] | datetime.date | None


class Rule(Input):
    """The attribute has one of the values, if any are given, and lies within the bounds."""

    attribute: Name
    values: list[Name] = Field(default_factory=list, max_length=1000)
    exclude: bool = False
    """Keep the recordings that the rule would otherwise leave out."""
    at_least: Bound = None
    at_most: Bound = None

    @model_validator(mode="after")
    def _fits_its_attribute(self) -> Self:
        for bound in self.bounds:
            if self.attribute in LABELS:
                raise ValueError(f"{self.attribute} is text, so it takes values and no range")
            if isinstance(bound, datetime.date) != (self.attribute == "date"):
                raise ValueError("a range of date takes dates, and any other range numbers")
        if self.values and self.attribute in MEASURES:
            raise ValueError(f"{self.attribute} is measured, so it takes a range and no values")
        return self

    @property
    def bounds(self) -> list[float | datetime.date]:
        return [bound for bound in (self.at_least, self.at_most) if bound is not None]


class Filter(Input):
    """Every rule must hold. Of what is left, speakers with too few sessions are dropped."""

    rules: list[Rule] = Field(default_factory=list, max_length=12)
    min_sessions: int = Field(default=1, ge=1, le=100)


def attribute_label(name: str) -> str:
    return name.replace("_", " ")


def describe_filter(selected: Filter) -> list[str]:
    sentences = [_describe_rule(rule) for rule in selected.rules if rule.values or rule.bounds]
    if selected.min_sessions > 1:
        sentences.append(f"Only speakers with {selected.min_sessions} or more sessions.")
    return sentences or ["No filter was applied."]


def _describe_rule(rule: Rule) -> str:
    parts = [" or ".join(f"“{value}”" for value in rule.values)] if rule.values else []
    words = ("on or after", "on or before") if rule.attribute == "date" else ("at least", "at most")
    for word, bound in zip(words, (rule.at_least, rule.at_most), strict=True):
        if bound is not None:
            parts.append(f"{word} {bound}".removesuffix(".0"))
    start = "Without" if rule.exclude else "Only"
    return f"{start} recordings whose {attribute_label(rule.attribute)} is {' and '.join(parts)}."


def posing_copies() -> Select[UUID, UUID, str]:
    """Copies whose original is in use under another speaker or session: ids, and its name."""
    copy, original = aliased(PopulationRecording), aliased(PopulationRecording)
    return (
        select(RecordingCopy.copy_id, RecordingCopy.original_id, original.name)
        .join(copy, copy.id == RecordingCopy.copy_id)
        .join(original, original.id == RecordingCopy.original_id)
        .where(original.state != "removed")
        .where(or_(copy.speaker != original.speaker, copy.session != original.session))
    )


def is_held() -> ColumnElement[bool]:
    """A suspected copy is kept out of selections until it is removed or put in its session."""
    return PopulationRecording.id.in_(posing_copies().with_only_columns(RecordingCopy.copy_id))


def is_active(population_id: UUID) -> ColumnElement[bool]:
    return and_(
        PopulationRecording.population_id == population_id, PopulationRecording.state == "active"
    )


def matching(
    population_id: UUID, selected: Filter, *, with_held: bool = False
) -> ColumnElement[bool]:
    rules = [_holds(population_id, rule) for rule in selected.rules if rule.values or rule.bounds]
    passes = and_(is_active(population_id), *rules, true() if with_held else ~is_held())
    if selected.min_sessions == 1:
        return passes
    speakers = (
        select(PopulationRecording.speaker)
        .where(passes)
        .group_by(PopulationRecording.speaker)
        .having(func.count(PopulationRecording.session.distinct()) >= selected.min_sessions)
        .correlate(None)
    )
    return and_(passes, PopulationRecording.speaker.in_(speakers))


def _holds(population_id: UUID, rule: Rule) -> ColumnElement[bool]:
    holds: ColumnElement[bool]
    if rule.attribute in LABELS:
        holds = LABELS[rule.attribute].in_(rule.values)
    elif rule.attribute in MEASURES:
        column = MEASURES[rule.attribute]
        holds = and_(column.is_not(None), *_within(column, rule))
    else:
        holds = PopulationRecording.id.in_(
            select(RecordingAttribute.recording_id)
            .filter_by(population_id=population_id, name=rule.attribute)
            .where(RecordingAttribute.value.in_(rule.values) if rule.values else true())
            .where(*_within(RecordingAttribute.number, rule))
        )
    return ~holds if rule.exclude else holds


def _within(column: Any, rule: Rule) -> list[ColumnElement[bool]]:
    low, high = (
        bound.toordinal() if isinstance(bound, datetime.date) else bound
        for bound in (rule.at_least, rule.at_most)
    )
    return ([] if low is None else [column >= low]) + ([] if high is None else [column <= high])
