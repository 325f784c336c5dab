"""Analyses as the API takes and gives them."""

from datetime import datetime
from typing import Literal, TypeAlias
from uuid import UUID

from pydantic import Field

from voicecase.app.cases.schemas import Propositions
from voicecase.app.comparisons.schemas import ComparisonView
from voicecase.app.exhibits.schemas import MarkingSummary
from voicecase.app.http.schemas import Input, Note, Output
from voicecase.app.methods.schemas import MethodStatus
from voicecase.app.validations.schemas import (
    SetupPlan,
    SetupPreview,
    ValidationSummary,
    ValidationView,
)
from voicecase.pipeline.recording import Side

Status: TypeAlias = Literal[
    "validating", "failed", "unusable", "awaiting_acceptance", "comparing", "compared"
]
MOST_QUESTIONED = 500
MOST_KNOWN = 200
MOST_SPEAKERS = 20
"""That the questioned markings are compared with."""
FIRST_COMPARISONS = 20


class AnalysisPlan(SetupPlan):
    questioned: list[UUID] = Field(min_length=1, max_length=MOST_QUESTIONED)
    """Markings. That of an exhibit's first speaker has the exhibit's own id."""
    known: list[UUID] = Field(min_length=1, max_length=MOST_KNOWN)
    """Each known speaker gets one LR from all of theirs. With no suspect, questioned markings."""
    pooled: bool = False
    """Take the questioned recordings as one speaker's and give one LR, instead of one each."""
    pooling_grounds: Note = ""
    method_id: UUID | None = None
    """An approved method, in place of a population. Starting then accepts its validations."""


class AnalysisPreview(SetupPreview):
    arrangement: list[str] = Field(default_factory=list)
    """What will be compared with what, in sentences."""


class AcceptanceRequest(Input):
    reason: Note = ""
    validations: list[int] | None = Field(None, min_length=1, max_length=1000)
    """Their numbers. By default all that can be accepted."""


class Acceptance(Output):
    by: str
    by_id: UUID
    at: datetime
    reason: str


class AnalysisSummary(Output):
    id: UUID
    number: int
    status: Status
    started_by: str
    started_at: datetime
    method: str
    cllr: float | None
    """Of its first validation, which has the most speech."""
    outcome: str
    """Where it stands, or its LRs, in a few words."""
    superseded: bool
    """Version 0.1.0 validated it, so its result should be computed again."""
    outdated: list[str]
    """What has changed in the case since, so that its result no longer holds."""


class Related(Output):
    """Every analysis of some recordings. Of other cases, nothing but the count is told."""

    in_this_case: list[AnalysisSummary]
    in_other_cases: int


class AnalysedExhibit(Output):
    exhibit_id: UUID
    marking_id: UUID
    speaker: str
    name: str
    side: Side
    marking_version: int
    channel: int | None


class SecondVoiceView(Output):
    """A marking in which one was heard."""

    exhibit_id: UUID
    marking_id: UUID
    name: str
    sample_rate_hz: int
    marking: MarkingSummary


class LookalikeView(Output):
    name: str
    speaker: str
    like: str
    audible: bool


class ValidationRow(ValidationSummary):
    pairs: int
    refused: int
    """Of those pairs."""
    acceptance: Acceptance | None


class MethodUsed(Output):
    id: UUID
    title: str
    status: MethodStatus


class AnalysisView(AnalysisSummary):
    job_id: UUID | None
    failure: str | None
    plan: AnalysisPlan
    propositions: Propositions
    """Of its first comparison."""
    exhibits: list[AnalysedExhibit]
    population: str
    selection: list[str]
    conditions: dict[Side, str]
    systems: list[str]
    cautions: list[str]
    recompute: str | None
    """Why its result should be computed again, if it should."""
    withdrawn_speakers: int
    approved_method: MethodUsed | None
    validations: list[ValidationRow]
    validation: ValidationView | None
    """This, `obstacles` and `acceptance` are of the validation asked for, or else the first."""
    obstacles: list[str]
    lookalikes: list[LookalikeView]
    second_voices: list[SecondVoiceView]
    controls: list[str]
    acceptance: Acceptance | None
    comparisons: list[ComparisonView]
    """The first 20 that are settled. `/comparisons` has them all."""
    pairs: int
    suspects: bool
    related: Related
