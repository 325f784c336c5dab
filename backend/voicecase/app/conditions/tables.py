from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import FileHash, Record
from voicecase.engine.conditions.chain import SoundKind, Step


class SavedCondition(Record):
    """It may change or go, because an analysis keeps a copy of the chain that it used."""

    __tablename__ = "conditions"

    case_id: Mapped[UUID | None] = mapped_column(ForeignKey("cases.id"), index=True)
    """None for one that the whole laboratory may use."""
    name: Mapped[str]
    steps: Mapped[tuple[Step, ...]] = mapped_column(Stored(tuple[Step, ...]))
    reasons: Mapped[list[str]]
    """Why the application proposed these steps, until somebody changes them."""
    exhibit_id: Mapped[UUID | None]
    channel: Mapped[int | None]
    """What it was proposed from, if it was. That exhibit may have gone."""
    revision: Mapped[int] = mapped_column(default=1)
    made_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))

    made_by: Mapped[User] = relationship()


class SoundFile(Record):
    """Noise or a room response, for the laboratory or for one case."""

    __tablename__ = "condition_sounds"

    case_id: Mapped[UUID | None] = mapped_column(ForeignKey("cases.id"), index=True)
    kind: Mapped[SoundKind]
    name: Mapped[str]
    sha256: Mapped[str] = mapped_column(FileHash, index=True)
    duration_s: Mapped[float]
    exhibit_id: Mapped[UUID | None] = mapped_column(ForeignKey("exhibits.id"))
    """The exhibit that it was cut from."""
    made_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
