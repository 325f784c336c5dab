"""A setup, and the validations that were made from it. None of them ever changes."""

from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import FileHash, Record
from voicecase.app.validations.schemas import Aim, SetupSettings
from voicecase.pipeline.results import ValidationResult, Verdict


class Setup(Record):
    """Speakers, conditions and systems, as they were frozen. It owns the speakers' selections."""

    __tablename__ = "validation_setups"

    settings: Mapped[SetupSettings] = mapped_column(Stored(SetupSettings))

    assets: Mapped[list["SetupAsset"]] = relationship(cascade="all, delete-orphan")
    validations: Mapped[list["Validation"]] = relationship(
        back_populates="setup", cascade="all, delete-orphan", order_by="Validation.number"
    )


class SetupAsset(Record):
    """A noise, room response or neural model, kept for as long as a setup names it."""

    __tablename__ = "validation_assets"

    setup_id: Mapped[UUID] = mapped_column(ForeignKey("validation_setups.id"), index=True)
    sha256: Mapped[str] = mapped_column(FileHash, index=True)


class Validation(Record):
    """A system that was trained and tested, under two conditions and at stated amounts."""

    __tablename__ = "validations"
    __table_args__ = (UniqueConstraint("setup_id", "number"),)

    setup_id: Mapped[UUID] = mapped_column(ForeignKey("validation_setups.id"))
    number: Mapped[int]
    aim: Mapped[Aim] = mapped_column(Stored(Aim), deferred=True)
    result: Mapped[ValidationResult] = mapped_column(Stored(ValidationResult), deferred=True)
    verdict: Mapped[Verdict]
    cllr: Mapped[float | None]
    superseded: Mapped[bool] = mapped_column(default=False)
    """These three repeat the result, for lists."""
    system_sha256: Mapped[str] = mapped_column(FileHash, index=True)
    trials_sha256: Mapped[str] = mapped_column(FileHash, index=True)

    setup: Mapped[Setup] = relationship(back_populates="validations")
