"""An analysis, what it refers to, and its comparisons. Only a purge deletes any of them."""

from datetime import datetime
from typing import Any, Literal, TypeAlias
from uuid import UUID

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, column_property, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.tables import FileHash, Record

Status: TypeAlias = Literal[
    "validating", "failed", "unusable", "awaiting_acceptance", "comparing", "compared"
]


class Analysis(Record):
    __tablename__ = "analyses"
    __table_args__ = (UniqueConstraint("case_id", "number"),)

    case_id: Mapped[UUID] = mapped_column(ForeignKey("cases.id"))
    number: Mapped[int]
    started_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    method: Mapped[str]
    """The exhibits, population, conditions and systems in one line, for lists."""
    inputs: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    """`FrozenInputs`, written once."""
    job_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    """The validation's job, and after acceptance the comparison's."""
    failure: Mapped[str | None]
    amounts: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    """The exhibits' amounts of speech, by side and system."""

    validation: Mapped[dict[str, Any] | None] = mapped_column(
        JSON(none_as_null=True), deferred=True
    )
    verdict: Mapped[str | None]
    untested_for_fit: Mapped[bool] = column_property(validation["fits"].as_string().is_(None))
    cllr: Mapped[float | None]
    system_sha256: Mapped[str | None] = mapped_column(FileHash, index=True)
    trials_sha256: Mapped[str | None] = mapped_column(FileHash, index=True)
    lookalikes: Mapped[list[Any]] = mapped_column(default=list, deferred=True)
    obstacles: Mapped[list[str]] = mapped_column(default=list, deferred=True)
    """Why the comparison will refuse an exhibit, as far as that is known before any score."""

    accepted_by_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    accepted_at: Mapped[datetime | None]
    acceptance_reason: Mapped[str] = mapped_column(default="")

    started_by: Mapped[User] = relationship(foreign_keys=started_by_id)
    accepted_by: Mapped[User | None] = relationship(foreign_keys=accepted_by_id)
    exhibits: Mapped[list["AnalysisExhibit"]] = relationship(cascade="all, delete-orphan")
    assets: Mapped[list["AnalysisAsset"]] = relationship(cascade="all, delete-orphan")
    comparisons: Mapped[list["StoredComparison"]] = relationship(
        cascade="all, delete-orphan", order_by="StoredComparison.place"
    )

    @property
    def superseded(self) -> bool:
        """As `ValidationResult.superseded`, without loading the result."""
        return self.verdict is not None and bool(self.untested_for_fit)

    @property
    def status(self) -> Status:
        if self.comparisons:
            return "compared"
        if self.failure is not None:
            return "failed"
        if self.accepted_at:
            return "comparing"
        if self.verdict is None:
            return "validating"
        return "unusable" if self.verdict == "unusable" else "awaiting_acceptance"


class AnalysisExhibit(Record):
    __tablename__ = "analysis_exhibits"

    analysis_id: Mapped[UUID] = mapped_column(ForeignKey("analyses.id"), index=True)
    exhibit_id: Mapped[UUID] = mapped_column(ForeignKey("exhibits.id"), index=True)
    sha256: Mapped[str] = mapped_column(FileHash, index=True)
    peaks: Mapped[bytes | None] = mapped_column(deferred=True)
    contours: Mapped[bytes | None] = mapped_column(deferred=True)
    """Its fingerprint, once a job has taken it."""


class AudioLink(Record):
    """Two hashes of the same audio: of two files, or of a file and its samples."""

    __tablename__ = "audio_links"

    one: Mapped[str] = mapped_column(index=True)
    other: Mapped[str] = mapped_column(index=True)


class AnalysisAsset(Record):
    """A noise, room response or neural model, kept for as long as an analysis names it."""

    __tablename__ = "analysis_assets"

    analysis_id: Mapped[UUID] = mapped_column(ForeignKey("analyses.id"), index=True)
    sha256: Mapped[str] = mapped_column(FileHash, index=True)


class StoredComparison(Record):
    """A `Comparison`, or the reason why the exhibits were refused one."""

    __tablename__ = "comparisons"
    __table_args__ = (UniqueConstraint("analysis_id", "place"),)

    analysis_id: Mapped[UUID] = mapped_column(ForeignKey("analyses.id"))
    place: Mapped[int]
    """Which of `FrozenInputs.questioned_groups` was compared."""
    log10_lr: Mapped[float | None]
    result: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    refusal: Mapped[str | None]
