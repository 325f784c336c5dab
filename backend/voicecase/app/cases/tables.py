"""A case, its speakers, and the people besides its owner who may open it."""

from datetime import datetime
from typing import Any, Literal, TypeAlias
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.tables import Record
from voicecase.pipeline.recording import Side

Capacity: TypeAlias = Literal["practitioner", "reviewer"]


class Case(Record):
    """A purge blanks the row and keeps it, because the audit trail is shown by case."""

    __tablename__ = "cases"

    reference: Mapped[str]
    title: Mapped[str]
    relevant_population: Mapped[str]
    declared_by_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    """Who declared that the suspect is not in the laboratory's population recordings."""
    declared_at: Mapped[datetime | None]
    synthetic: Mapped[bool] = mapped_column(default=False)
    owner_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"), index=True)
    earlier_workers: Mapped[list[dict[str, Any]] | None]
    """Of an imported case: the name, and any id, of each person who worked on it before."""
    closed_at: Mapped[datetime | None]
    purged_at: Mapped[datetime | None]

    owner: Mapped[User] = relationship(foreign_keys=owner_id)
    declared_by: Mapped[User | None] = relationship(foreign_keys=declared_by_id)
    speakers: Mapped[list["Speaker"]] = relationship(
        cascade="all, delete-orphan", order_by="Speaker.number"
    )

    def first(self, side: Side) -> "Speaker":
        """One of the two speakers that it was opened with, who stay until it is purged."""
        return next(each for each in self.speakers if each.side == side)

    def name_of_first(self, side: Side) -> str:
        return "" if self.purged_at else self.first(side).name


class Speaker(Record):
    """A known speaker's identity is not in dispute. A questioned speaker is a voice."""

    __tablename__ = "speakers"
    __table_args__ = (UniqueConstraint("case_id", "number"),)

    case_id: Mapped[UUID] = mapped_column(ForeignKey("cases.id"))
    number: Mapped[int]
    name: Mapped[str]
    side: Mapped[Side]
    control: Mapped[bool] = mapped_column(default=False)
    """Somebody else in an exhibit, such as an interviewer. Their side means nothing."""


class CaseMember(Record):
    """A practitioner that a case is shared with, or a reviewer that it was sent to."""

    __tablename__ = "case_members"
    __table_args__ = (UniqueConstraint("case_id", "user_id", "capacity"),)

    case_id: Mapped[UUID] = mapped_column(ForeignKey("cases.id"))
    user_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"), index=True)
    capacity: Mapped[Capacity]

    user: Mapped[User] = relationship()
