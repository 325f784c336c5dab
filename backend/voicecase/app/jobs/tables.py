from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.broker import Queue
from voicecase.app.core.tables import Record

JobState = Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]
UNFINISHED: tuple[JobState, ...] = ("queued", "running", "waiting")


class Job(Record):
    """A job, or one part of a job that is waiting for its parts."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state", "queue"),)

    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    title: Mapped[str]
    link: Mapped[str | None]
    user_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    case_id: Mapped[UUID | None] = mapped_column(index=True)
    parent_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id"), index=True)

    state: Mapped[JobState] = mapped_column(default="queued")
    step: Mapped[str]
    """The handler to run next: `kind` at first, and then a continuation."""
    queue: Mapped[Queue]
    attempts: Mapped[int] = mapped_column(default=0)
    token: Mapped[UUID | None]
    """Set while running. Only the attempt that holds it can write."""
    worker: Mapped[str | None]
    heartbeat_at: Mapped[datetime | None]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    error: Mapped[str | None]

    stage: Mapped[str | None]
    stage_started_at: Mapped[datetime | None]
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)

    user: Mapped[User | None] = relationship()
