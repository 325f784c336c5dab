from datetime import date, datetime
from typing import Literal, TypeAlias
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.cases.tables import Case
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import FileHash, Record
from voicecase.reports.document import Document
from voicecase.reports.own_text import OwnSection

ReportState: TypeAlias = Literal["draft", "in_review", "returned", "issued", "discarded"]
RemarkKind: TypeAlias = Literal["comment", "sent", "withdrawn", "returned", "approved", "discarded"]


class Report(Record):
    """One version of a case's report. Only the latest can be a draft or in review."""

    __tablename__ = "reports"
    __table_args__ = (UniqueConstraint("case_id", "version"),)

    case_id: Mapped[UUID] = mapped_column(ForeignKey("cases.id"))
    version: Mapped[int]
    identifier: Mapped[str] = mapped_column(unique=True)
    state: Mapped[ReportState] = mapped_column(default="draft")
    revision: Mapped[int] = mapped_column(default=1)
    """Rises with every change, so that nobody saves over, sends or approves text unseen."""
    edited_revision: Mapped[int] = mapped_column(default=1)
    """The last that was more than a draft following its case."""
    digest: Mapped[str] = mapped_column(default="")
    """Of the draft's words at this revision."""
    analysis_ids: Mapped[list[str]]
    no_evaluation_reason: Mapped[str]
    background: Mapped[str]
    remarks: Mapped[str]
    amendment_reason: Mapped[str]
    judgement: Mapped[str] = mapped_column(default="")
    customer: Mapped[str] = mapped_column(default="")
    request: Mapped[str] = mapped_column(default="")
    received_on: Mapped[date | None]
    own_sections: Mapped[tuple[OwnSection, ...] | None] = mapped_column(
        Stored(tuple[OwnSection, ...])
    )
    template_id: Mapped[UUID | None]
    """A template's `family_id`."""
    author_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    """Version 0.1.0 named none."""

    sent_by_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    sent_at: Mapped[datetime | None]
    reviewer_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"), index=True)
    case_state: Mapped[dict[str, str] | None] = mapped_column(Stored(dict[str, str]))
    """What the case held when it was sent, as `state_of` gives it. Version 0.1.0 kept none."""
    logo_sha256: Mapped[str | None] = mapped_column(FileHash)
    issued_at: Mapped[datetime | None]
    replaced_by: Mapped[str | None]
    """The identifier of the amendment, once that is issued."""

    case: Mapped[Case] = relationship()
    named_author: Mapped[User | None] = relationship(foreign_keys=author_id)
    sent_by: Mapped[User | None] = relationship(foreign_keys=sent_by_id)
    reviewer: Mapped[User | None] = relationship(foreign_keys=reviewer_id)
    documents: Mapped[list["FrozenDocument"]] = relationship(
        cascade="all, delete-orphan", order_by="FrozenDocument.name"
    )
    conversation: Mapped[list["Remark"]] = relationship(
        cascade="all, delete-orphan", order_by="Remark.created_at"
    )

    @property
    def author(self) -> User:
        return self.named_author or self.sent_by or self.case.owner

    @property
    def editable(self) -> bool:
        return self.state in ("draft", "returned")


class FrozenDocument(Record):
    """The case report or a validation report, word for word as it was sent or issued."""

    __tablename__ = "report_documents"
    __table_args__ = (UniqueConstraint("report_id", "name"),)

    report_id: Mapped[UUID] = mapped_column(ForeignKey("reports.id"))
    name: Mapped[str]
    content: Mapped[Document] = mapped_column(Stored(Document), deferred=True)
    pdf_sha256: Mapped[str | None] = mapped_column(FileHash)
    """Once it is issued."""


class Remark(Record):
    """A comment, or a step of the review with whatever its author wrote."""

    __tablename__ = "report_remarks"

    report_id: Mapped[UUID] = mapped_column(ForeignKey("reports.id"), index=True)
    author_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[RemarkKind]
    text: Mapped[str]

    author: Mapped[User] = relationship()


class ReportPicture(Record):
    """One that a practitioner has uploaded for a case's reports. It stays until the purge."""

    __tablename__ = "report_pictures"
    __table_args__ = (UniqueConstraint("case_id", "sha256"),)

    case_id: Mapped[UUID] = mapped_column(ForeignKey("cases.id"))
    sha256: Mapped[str] = mapped_column(FileHash)
    width_px: Mapped[int]
    height_px: Mapped[int]
