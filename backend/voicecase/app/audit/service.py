"""Records events in the transaction of the change that they describe, and lists them."""

from typing import Protocol
from uuid import UUID

from pydantic_core import to_jsonable_python
from sqlalchemy import event, or_, select
from sqlalchemy.orm import Session

from voicecase.app.audit import chain
from voicecase.app.audit.schemas import AuditEventOut
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.paging import Page, Window, contains, paginate


class Actor(Protocol):
    @property
    def id(self) -> UUID: ...

    @property
    def name(self) -> str: ...


def record(
    db: Session,
    actor: Actor | None,
    action: str,
    subject_id: UUID | str | None = None,
    case_id: UUID | None = None,
    **details: object,
) -> None:
    """Events outlive a purge, so details are ids, hashes and counts, and never case content."""
    db.info.setdefault("audit", []).append(
        AuditEvent(
            actor_id=actor.id if actor else None,
            actor_name=actor.name if actor else None,
            action=action,
            subject_id=None if subject_id is None else str(subject_id),
            case_id=case_id,
            details=to_jsonable_python(details),
        )
    )


@event.listens_for(Session, "before_commit")
def _append_recorded(db: Session) -> None:
    """The chain's lock is taken last, so it is held briefly and cannot cause a deadlock."""
    if events := db.info.pop("audit", None):
        db.flush()
        chain.append(db, events)


def list_events(
    db: Session, paging: Window, case_id: UUID | None = None, search: str = ""
) -> Page[AuditEventOut]:
    """Newest first."""
    query = select(AuditEvent).order_by(AuditEvent.number.desc())
    if case_id:
        query = query.where(AuditEvent.case_id == case_id)
    for word in search.split():
        query = query.where(
            or_(contains(AuditEvent.action, word), contains(AuditEvent.actor_name, word))
        )
    return paginate(db, query, paging, AuditEventOut.model_validate)


def case_events(db: Session, case_id: UUID) -> list[AuditEventOut]:
    """A case's whole trail, oldest first."""
    query = select(AuditEvent).where(AuditEvent.case_id == case_id).order_by(AuditEvent.number)
    return [AuditEventOut.model_validate(each) for each in db.scalars(query)]
