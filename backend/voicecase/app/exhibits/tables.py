from datetime import date, datetime
from pathlib import PurePosixPath
from typing import Any, Literal, TypeAlias
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.cases.tables import Speaker
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import FileHash, Record
from voicecase.engine.audio.quality import Quality
from voicecase.engine.settings import Frozen
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.bundles.case import Signature
from voicecase.pipeline.recording import Origin, Side
from voicecase.pipeline.speech.inspection import Inspection

State: TypeAlias = Literal["reading", "ready", "refused"]


class Exhibit(Record):
    """A file of a case, as it came."""

    __tablename__ = "exhibits"

    case_id: Mapped[UUID] = mapped_column(ForeignKey("cases.id"), index=True)
    name: Mapped[str]
    """The uploaded file's own name."""
    namesake: Mapped[int] = mapped_column(default=0)
    """Its number among the case's exhibits of that name, if there are several."""
    reference: Mapped[str]
    recorded_on: Mapped[date | None]
    language: Mapped[str]
    style: Mapped[str]
    session: Mapped[str] = mapped_column(default="")
    """Exhibits that give the same are parts of one recording session."""
    sha256: Mapped[str] = mapped_column(FileHash, index=True)
    size_bytes: Mapped[int]
    uploaded_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    state: Mapped[State] = mapped_column(default="reading")
    refusal: Mapped[str | None]
    inspection: Mapped[Inspection | None] = mapped_column(Stored(Inspection))
    job_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))

    uploaded_by: Mapped[User] = relationship()
    markings: Mapped[list["Marking"]] = relationship(
        back_populates="exhibit",
        cascade="all, delete-orphan",
        order_by="Marking.created_at",
        lazy="selectin",
    )

    @property
    def label(self) -> str:
        """Its name, told apart from any other's: “call #2.wav”."""
        path = PurePosixPath(self.name)
        return f"{path.stem} #{self.namesake}{path.suffix}" if self.namesake else self.name

    @property
    def first(self) -> "Marking":
        """The marking that it was uploaded for, which has the exhibit's own id."""
        return next(each for each in self.markings if each.id == self.id)

    @property
    def side(self) -> Side:
        return self.first.speaker.side


class Marking(Record):
    """Where one speaker talks in one exhibit."""

    __tablename__ = "markings"
    __table_args__ = (UniqueConstraint("exhibit_id", "speaker_id"),)

    exhibit_id: Mapped[UUID] = mapped_column(ForeignKey("exhibits.id"))
    speaker_id: Mapped[UUID] = mapped_column(ForeignKey("speakers.id"), index=True)
    version: Mapped[int] = mapped_column(default=0)
    """The latest. 0 until one is saved."""

    exhibit: Mapped[Exhibit] = relationship(back_populates="markings")
    speaker: Mapped[Speaker] = relationship()

    @property
    def title(self) -> str:
        """The exhibit's label, with its reference or its speaker where those set it apart."""
        own = self.exhibit
        more = [own.reference * bool(own.namesake), self.speaker.name * (len(own.markings) > 1)]
        return f"{own.label} ({', '.join(filter(None, more))})" if any(more) else own.label


class Imported(Frozen):
    """Who made and checked a marking, as the bundle that it came in says."""

    made: Signature
    checked: Signature | None
    laboratory: str


class MarkingVersion(Record):
    """Its times never change: an edit is the next version."""

    __tablename__ = "marking_versions"
    __table_args__ = (UniqueConstraint("marking_id", "version"),)

    marking_id: Mapped[UUID] = mapped_column(ForeignKey("markings.id", ondelete="CASCADE"))
    version: Mapped[int]
    channel: Mapped[int]
    speech: Mapped[list[Any]] = mapped_column(deferred=True)
    """Each is [start_s, end_s]. They are sorted, and neither touch nor overlap."""
    noise: Mapped[list[Any]] = mapped_column(deferred=True)
    tokens: Mapped[list[Any]] = mapped_column(deferred=True)
    """Each is [start_s, end_s, label, rejected]."""
    marked_s: Mapped[float]
    quality: Mapped[Quality] = mapped_column(Stored(Quality))
    made_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    checked_by_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    checked_at: Mapped[datetime | None]
    imported: Mapped[Imported | None] = mapped_column(Stored(Imported))
    """`made_by` is then only whoever imported it."""
    origin: Mapped[Origin | None] = mapped_column(Stored(Origin))
    second_voice: Mapped[list[Any] | None]
    """Where an analysis heard one."""
    one_voice: Mapped[str] = mapped_column(default="")
    """Why it is one person all the same, and who says so."""

    made_by: Mapped[User] = relationship(foreign_keys=[made_by_id])
    checked_by: Mapped[User | None] = relationship(foreign_keys=[checked_by_id])

    @property
    def made(self) -> Signature:
        return (
            self.imported.made
            if self.imported
            else Signature(by=self.made_by.name, at=self.created_at)
        )

    @property
    def checked(self) -> Signature | None:
        if self.checked_by and self.checked_at:
            return Signature(by=self.checked_by.name, at=self.checked_at)
        return self.imported.checked if self.imported else None

    def is_by(self, user: User) -> bool:
        return (
            label_key(self.made.by) == label_key(user.name)
            if self.imported
            else self.made_by_id == user.id
        )
