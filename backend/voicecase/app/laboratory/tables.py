"""The laboratory's details, its signing keys and its templates."""

from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import Base, FileHash, Record
from voicecase.engine.evidence.verbal import VerbalScale
from voicecase.reports.case_facts import StandingText

ONLY_ROW = 1


class Laboratory(Base):
    """One row, once an admin has saved any details."""

    __tablename__ = "laboratory"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    name: Mapped[str]
    address: Mapped[str] = mapped_column(default="")
    scale: Mapped[VerbalScale] = mapped_column(Stored(VerbalScale))
    logo_sha256: Mapped[str | None] = mapped_column(FileHash)


class SigningKey(Record):
    """The newest signs bundles. The others are kept, so that earlier bundles can be recognised."""

    __tablename__ = "signing_keys"

    private_key: Mapped[bytes]


class Template(Record):
    """One version of a report's standing text. It never changes: an edit is the next version."""

    __tablename__ = "report_templates"
    __table_args__ = (UniqueConstraint("family_id", "version"),)

    family_id: Mapped[UUID]
    """The same in all of its versions."""
    version: Mapped[int]
    name: Mapped[str]
    text: Mapped[StandingText] = mapped_column(Stored(StandingText))
    retired: Mapped[bool]
    saved_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))

    saved_by: Mapped[User] = relationship()
