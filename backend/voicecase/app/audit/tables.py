from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy.orm import Mapped, mapped_column

from voicecase.app.core.tables import Base
from voicecase.reports.wording import isolated

_SHOWN = 60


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
        name = self.details.get("name") or self.details.get("username")
        return self.described(name)

    def described(self, name: str | None) -> str:
        """With the name of its subject, and what changed."""
        deed = self.action.replace(".", " ").replace("_", " ").capitalize()
        changes = [
            f"{field.replace('_', ' ')} from {_shown(old)} to {_shown(new)}"
            for field, (old, new) in self.details.get("changes", {}).items()
        ]
        fields = self.details.get("fields", "").replace("_", " ")
        more = "; ".join(filter(None, [*changes, fields]))
        return deed + (f": {isolated(name)}" if name else "") + (f" ({more})" if more else "")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return f"“{isolated(text[:_SHOWN] + '…' * (len(text) > _SHOWN))}”" if text else "nothing"


class AuditHead(Base):
    """One row: the end of the chain. Writers queue on it, and a chain cut short differs from it."""

    __tablename__ = "audit_head"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    number: Mapped[int]
    hash: Mapped[str]
