from datetime import date, datetime
from typing import Annotated
from uuid import UUID

from pydantic import Field

from voicecase.app.accounts.schemas import Person
from voicecase.app.http.edits import Edit
from voicecase.app.http.schemas import Input, LongText, Name, Note, Output
from voicecase.app.reviews.tables import RemarkKind, ReportState

MAX_ANALYSES = 20


class PicturePart(Input):
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    """As uploading it answered."""
    caption: Annotated[Note, Field(min_length=1)]


class SectionText(Input):
    title: Name
    parts: list[LongText | PicturePart] = Field(min_length=1, max_length=40)
    appendix: bool = False


class ReportText(Input):
    """The practitioner's part of a report. With no analysis, it says that none was possible."""

    analysis_ids: list[UUID] = Field(default_factory=list, max_length=MAX_ANALYSES)
    no_evaluation_reason: LongText = ""
    background: LongText = ""
    remarks: LongText = ""
    amendment_reason: Note = ""
    judgement: LongText = ""
    """Why the population and the conditions represent the case. A ratio cannot be sent without."""
    customer: Annotated[Note, Field(max_length=400)] = ""
    request: Note = ""
    received_on: date | None = None
    sections: list[SectionText] = Field(default_factory=list, max_length=20)
    template_id: UUID | None = None
    author_id: UUID | None = None
    """One of the case's practitioners. By default, whoever started this version."""


class Seen(Input):
    revision: int
    """The report's revision as the caller last read it."""


class ReportEdit(ReportText, Seen, Edit):
    """With `seen`, a colleague's edit since that revision is merged with this one."""


class Decision(Seen):
    text: Note = ""


class Approval(Decision):
    confirms_judgement: bool = False
    """That the population and the conditions represent the case, where it gives a ratio."""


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
    judgement: str
    customer: str
    request: str
    received_on: date | None
    sections: list[SectionText]
    template_id: UUID | None
    author: Person
    sent_by: Person | None
    sent_at: datetime | None
    reviewer: Person | None
    issued_at: datetime | None
    replaced_by: str | None
    amends: str | None
    """The identifier of the issued report that it replaces, or would."""
    has_logo: bool
    documents: list[DocumentLink]
    conversation: list[RemarkOut]
    obstacles: list[str]
    """Why it cannot be sent, or approved, as things stand."""
    gaps: list[str]
    """What a draft lacks that a court or an assessor will expect."""


class AnalysisChoice(Output):
    id: UUID
    number: int
    method: str
    outcome: str
    unusable: str | None
    """Why a report cannot rest on it."""


class CaseReports(Output):
    reports: list[ReportOut]
    """Newest first, and then any that were discarded."""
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
    replaced_by: str | None
    changed: list[str]
    """In the case, since a report that stands or waits was sent."""
    sent_by: Person | None
    sent_at: datetime | None


class PictureOut(Output):
    sha256: str
