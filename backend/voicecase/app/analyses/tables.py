"""An analysis, and what it refers to. Only a purge deletes any of them."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.inputs import AnalysisInputs
from voicecase.app.analyses.schemas import Status
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import FileHash, Record
from voicecase.app.methods.tables import Method
from voicecase.app.validations.schemas import Aim
from voicecase.app.validations.tables import Setup, Validation
from voicecase.pipeline.results import Fit, Lookalike


class Analysis(Record):
    __tablename__ = "analyses"
    __table_args__ = (UniqueConstraint("case_id", "number"),)

    case_id: Mapped[UUID] = mapped_column(ForeignKey("cases.id"))
    number: Mapped[int]
    started_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    summary: Mapped[str]
    """The exhibits, population, conditions and systems in one line, for lists."""
    inputs: Mapped[AnalysisInputs] = mapped_column(Stored(AnalysisInputs), deferred=True)
    setup_id: Mapped[UUID] = mapped_column(ForeignKey("validation_setups.id"), index=True)
    """Its own, or its method's."""
    method_id: Mapped[UUID | None] = mapped_column(ForeignKey("methods.id"), index=True)
    job_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    """The validation's job, and after acceptance the comparison's."""
    failure: Mapped[str | None]
    rounds: Mapped[int] = mapped_column(default=0)
    aim: Mapped[Aim | None] = mapped_column(Stored(Aim), deferred=True)
    """Of the round of validations that is under way."""
    grouped: Mapped[bool] = mapped_column(default=False)
    """Every pair has its validation, or its refusal."""
    lookalikes: Mapped[tuple[Lookalike, ...]] = mapped_column(
        Stored(tuple[Lookalike, ...]), default=(), deferred=True
    )

    started_by: Mapped[User] = relationship()
    setup: Mapped[Setup] = relationship()
    method: Mapped[Method | None] = relationship()
    markings: Mapped[list["AnalysisMarking"]] = relationship(cascade="all, delete-orphan")
    uses: Mapped[list["ValidationUse"]] = relationship(
        cascade="all, delete-orphan", order_by="ValidationUse.number"
    )

    @property
    def superseded(self) -> bool:
        return any(use.validation.superseded for use in self.uses)

    @property
    def has_results(self) -> bool:
        return any(use.compared_at for use in self.uses) or self.status == "compared"

    @property
    def status(self) -> Status:
        if self.failure is not None:
            return "failed"
        if not self.grouped:
            return "comparing" if self.method_id else "validating"
        if any(use.due for use in self.uses):
            return "comparing"
        if self.method_id or any(use.compared_at for use in self.uses):
            return "compared"
        usable = any(use.validation.verdict != "unusable" for use in self.uses)
        return "awaiting_acceptance" if usable else "unusable"


class ValidationUse(Record):
    """A validation that speaks for some of an analysis's pairs, and its acceptance."""

    __tablename__ = "analysis_validations"
    __table_args__ = (UniqueConstraint("analysis_id", "number"),)

    analysis_id: Mapped[UUID] = mapped_column(ForeignKey("analyses.id"))
    validation_id: Mapped[UUID] = mapped_column(ForeignKey("validations.id"), index=True)
    number: Mapped[int]
    """The validation's own."""
    fits: Mapped[tuple[Fit, ...] | None] = mapped_column(Stored(tuple[Fit, ...]), deferred=True)
    """Of the exhibits to a method's validation, whose own result knows none."""
    accepted_by_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    accepted_at: Mapped[datetime | None]
    acceptance_reason: Mapped[str] = mapped_column(default="")
    compared_at: Mapped[datetime | None]

    validation: Mapped[Validation] = relationship(lazy="joined", innerjoin=True)
    accepted_by: Mapped[User | None] = relationship()

    @property
    def due(self) -> bool:
        """Accepted, and still to be compared."""
        return self.accepted_at is not None and self.compared_at is None


class AnalysisMarking(Record):
    __tablename__ = "analysis_markings"

    analysis_id: Mapped[UUID] = mapped_column(ForeignKey("analyses.id"), index=True)
    marking_id: Mapped[UUID] = mapped_column(ForeignKey("markings.id"), index=True)
    sha256: Mapped[str] = mapped_column(FileHash, index=True)
    peaks: Mapped[bytes | None] = mapped_column(deferred=True)
    contours: Mapped[bytes | None] = mapped_column(deferred=True)
    """Its fingerprint, once a job has taken it."""


class AudioLink(Record):
    """Two hashes of the same audio: of two files, or of a file and its samples."""

    __tablename__ = "audio_links"

    one: Mapped[str] = mapped_column(index=True)
    other: Mapped[str] = mapped_column(index=True)
