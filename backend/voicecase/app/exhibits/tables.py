from datetime import date, datetime
from typing import Any, Literal, TypeAlias
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.tables import FileHash, Record
from voicecase.pipeline.recording import Side

State: TypeAlias = Literal["reading", "ready", "refused"]


class Exhibit(Record):
    __tablename__ = "exhibits"

    case_id: Mapped[UUID] = mapped_column(ForeignKey("cases.id"), index=True)
    name: Mapped[str]
    """The uploaded file's own name."""
    side: Mapped[Side]
    reference: Mapped[str]
    recorded_on: Mapped[date | None]
    language: Mapped[str]
    style: Mapped[str]
    sha256: Mapped[str] = mapped_column(FileHash, index=True)
    size_bytes: Mapped[int]
    uploaded_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    state: Mapped[State] = mapped_column(default="reading")
    refusal: Mapped[str | None]
    inspection: Mapped[dict[str, Any] | None] = mapped_column("survey")
    job_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    marking_version: Mapped[int] = mapped_column(default=0)
    """The latest marking. 0 until there is one."""

    uploaded_by: Mapped[User] = relationship()


class Marking(Record):
    """One saved version. Its times never change: an edit is the next version."""

    __tablename__ = "markings"
    __table_args__ = (UniqueConstraint("exhibit_id", "version"),)

    exhibit_id: Mapped[UUID] = mapped_column(ForeignKey("exhibits.id"))
    version: Mapped[int]
    channel: Mapped[int]
    speech: Mapped[list[Any]] = mapped_column(deferred=True)
    """Each is [start_s, end_s]. They are sorted, and neither touch nor overlap."""
    noise: Mapped[list[Any]] = mapped_column(deferred=True)
    tokens: Mapped[list[Any]] = mapped_column(deferred=True)
    """Each is [start_s, end_s, label, rejected]."""
    marked_s: Mapped[float]
    quality: Mapped[dict[str, Any]]
    made_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    checked_by_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    checked_at: Mapped[datetime | None]

    made_by: Mapped[User] = relationship(foreign_keys=[made_by_id])
    checked_by: Mapped[User | None] = relationship(foreign_keys=[checked_by_id])
