from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy.orm import Mapped, mapped_column

from voicecase.app.tables import Base


class AuditEvent(Base):
    """Has no foreign key, so it outlives what it names. Triggers refuse updates and deletions."""

    __tablename__ = "audit_events"

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    at: Mapped[datetime]
    actor_id: Mapped[UUID | None]
    actor_name: Mapped[str | None]
    action: Mapped[str]
    subject_id: Mapped[str | None] = mapped_column(index=True)
    case_id: Mapped[UUID | None] = mapped_column(index=True)
    details: Mapped[dict[str, Any]]
    previous_hash: Mapped[str]
    hash: Mapped[str]

    @property
    def description(self) -> str:
        return self.action.replace(".", " ").replace("_", " ").capitalize()


class AuditHead(Base):
    """One row: the end of the chain. Writers queue on it, and a chain cut short differs from it."""

    __tablename__ = "audit_head"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    number: Mapped[int]
    hash: Mapped[str]
