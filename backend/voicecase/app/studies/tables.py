"""A study, and the files that it needs and makes."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import FileHash, Record
from voicecase.app.studies.schemas import StudyPlan, StudyStatus
from voicecase.pipeline.studies.settings import StudySettings


class StoredStudy(Record):
    __tablename__ = "studies"

    kind: Mapped[str]
    title: Mapped[str]
    population: Mapped[str]
    """Its name when the study started."""
    started_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    plan: Mapped[StudyPlan] = mapped_column(Stored(StudyPlan), deferred=True)
    """As it was filled in, for starting a similar study."""
    settings: Mapped[StudySettings] = mapped_column(Stored(StudySettings), deferred=True)
    """The pipeline's settings, with systems and conditions in full. Written once."""
    selection: Mapped[list[str]] = mapped_column(deferred=True)
    job_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    failure: Mapped[str | None]
    finished_at: Mapped[datetime | None]
    finding: Mapped[str | None]

    started_by: Mapped[User] = relationship(lazy="selectin")
    files: Mapped[list["StudyFile"]] = relationship(
        cascade="all, delete-orphan", order_by="StudyFile.name"
    )

    @property
    def status(self) -> StudyStatus:
        if self.finished_at:
            return "finished"
        return "running" if self.failure is None else "failed"


class StudyFile(Record):
    __tablename__ = "study_files"

    study_id: Mapped[UUID] = mapped_column(ForeignKey("studies.id"), index=True)
    name: Mapped[str | None]
    """A result's file name. A noise, room response or neural model has none."""
    sha256: Mapped[str] = mapped_column(FileHash, index=True)
