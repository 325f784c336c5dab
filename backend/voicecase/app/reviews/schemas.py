from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import Field

from voicecase.app.accounts.schemas import Person
from voicecase.app.http.schemas import Input, LongText, Note, Output
from voicecase.app.reviews.tables import RemarkKind, ReportState

MAX_ANALYSES = 20


class ReportText(Input):
    """The practitioner's part of a report. With no analysis, it says that none was possible."""

    analysis_ids: list[UUID] = Field(default_factory=list, max_length=MAX_ANALYSES)
    no_evaluation_reason: LongText = ""
    background: LongText = ""
    remarks: LongText = ""
    amendment_reason: Note = ""


class Seen(Input):
    revision: int
    """The report's revision as the caller last read it."""


class ReportEdit(ReportText, Seen):
    pass


class Decision(Seen):
    text: Note = ""


class ReviewRequest(Decision):
    reviewer_id: UUID


class Comment(Input):
    text: Annotated[Note, Field(min_length=1)]


class RemarkOut(Output):
    id: UUID
    author: Person
    kind: RemarkKind
    text: str
    created_at: datetime


class DocumentLink(Output):
    name: str
    label: str
    pdf_sha256: str | None = None


class ReportOut(Output):
    id: UUID
    version: int
    identifier: str
    state: ReportState
    revision: int
    analysis_ids: list[UUID]
    no_evaluation_reason: str
    background: str
    remarks: str
    amendment_reason: str
    sent_by: Person | None
    sent_at: datetime | None
    reviewer: Person | None
    issued_at: datetime | None
    replaced_by: str | None
    has_logo: bool
    documents: list[DocumentLink]
    conversation: list[RemarkOut]
    obstacles: list[str]
    """Why it cannot be sent, or approved, as things stand."""


class AnalysisChoice(Output):
    id: UUID
    number: int
    method: str
    outcome: str
    unusable: str | None
    """Why a report cannot rest on it."""


class CaseReports(Output):
    reports: list[ReportOut]
    """Newest first."""
    analyses: list[AnalysisChoice]
    reviewers: list[Person]
    """Those who have done no work on the case."""


class QueueEntry(Output):
    case_id: UUID
    reference: str
    title: str
    identifier: str
    version: int
    state: ReportState
    sent_by: Person | None
    sent_at: datetime | None
