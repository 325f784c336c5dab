"""Studies as the API takes and gives them."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias
from uuid import UUID

from pydantic import Field

from voicecase.app.accounts.schemas import Person
from voicecase.app.http.schemas import Input, Name, Output
from voicecase.app.populations.filters import Filter
from voicecase.engine.systems.registry import DEFAULT
from voicecase.pipeline.studies.results import StudyCounts
from voicecase.pipeline.studies.settings import (
    MAX_GRID_ROWS,
    MAX_POINTS,
    Kind,
    Repeats,
    Seconds,
    SpeakerCounts,
)

StudyStatus: TypeAlias = Literal["running", "failed", "finished"]
GridRowChanges = Annotated[dict[Name, int | float | bool], Field(max_length=20)]


class StudySide(Input):
    value: Name | None = None
    """Of the plan's attribute. None takes any."""
    condition_id: UUID | None = None


class StudySides(Input):
    questioned: StudySide = StudySide()
    known: StudySide = StudySide()


class StudyPlan(Input):
    kind: Kind
    title: Name | None = None
    population_id: UUID
    filter: Filter = Filter()
    attribute: Name = "style"
    case: StudySides = StudySides()
    systems: list[Name] = Field([DEFAULT], min_length=1, max_length=10)
    match: list[Name] | None = Field(None, max_length=10)
    """None matches on sex and language, where the test speakers differ in them."""
    questioned_s: Seconds | None = None
    known_s: Seconds | None = None

    other: StudySides = StudySides()
    grid: list[GridRowChanges] = Field([], max_length=MAX_GRID_ROWS)
    """These two are for a mismatch study."""
    seeds: Repeats = 1
    """For a mismatch study, and for enough-data, as is the rest."""
    draws: Repeats = 3
    training_speakers: SpeakerCounts = ()
    calibration_speakers: SpeakerCounts = ()
    speech: tuple[Seconds, ...] = Field((), max_length=MAX_POINTS)


class StudyOutlook(Output):
    """What a plan would do."""

    counts: StudyCounts | None = None
    match: list[str] = Field(default_factory=list)
    warnings: tuple[str, ...] = ()
    refusal: str | None = None


class StudySummary(Output):
    id: UUID
    kind: Kind
    title: str
    population: str
    status: StudyStatus
    finding: str | None
    started_by: Person
    created_at: datetime


class StudyView(StudySummary):
    plan: StudyPlan
    job_id: UUID | None
    failure: str | None
    downloads: list[str]
    withdrawn_speakers: int
    """How many of its speakers have been withdrawn from the population since."""
    can_delete: bool
