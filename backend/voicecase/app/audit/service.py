"""Records events in the transaction of the change that they describe, and lists them."""

from collections.abc import Mapping
from typing import Protocol
from uuid import UUID

from pydantic_core import to_jsonable_python
from sqlalchemy import event, or_, select
from sqlalchemy.orm import Session

from voicecase.app.audit import chain
from voicecase.app.audit.schemas import AuditEventOut
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.http.paging import Page, Window, contains, paginate
from voicecase.reports.wording import isolated

_CASE_OPENED = "case.opened"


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
    """Events outlive a purge, so their details never hold case content.

    The description shows `name`, `fields` and `changes`. A case's history adds its own names.
    """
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


def assign(row: object, **values: object) -> dict[str, tuple[object, object]]:
    """Set a row's fields. Gives the `changes`: the old and new value of each that differs."""
    changes = {name: (getattr(row, name), new) for name, new in values.items()}
    for name, new in values.items():
        setattr(row, name, new)
    return {name: both for name, both in changes.items() if both[0] != both[1]}


@event.listens_for(Session, "before_commit")
def _append_recorded(db: Session) -> None:
    """The chain's lock is taken last, so it is held briefly and cannot cause a deadlock."""
    if events := db.info.pop("audit", None):
        db.flush()
        chain.append(db, events)


def list_events(
    db: Session,
    paging: Window,
    case_id: UUID | None = None,
    search: str = "",
    names: Mapping[str, str] | None = None,
) -> Page[AuditEventOut]:
    """Newest first. `names` are of the subjects that events know only by id."""

    def described(event: AuditEvent) -> AuditEventOut:
        shown, known = AuditEventOut.model_validate(event), names or {}
        if "name" not in event.details and (own := known.get(event.subject_id or "")):
            shown.description = event.described(own)
        if reviewer := known.get(event.details.get("reviewer_id", "")):
            shown.description += f", for {isolated(reviewer)}"
        if event.case_id and not case_id and event.action != _CASE_OPENED:
            shown.description += _which_case(db, event.case_id)
        return shown

    query = select(AuditEvent).order_by(AuditEvent.number.desc())
    if case_id:
        query = query.where(AuditEvent.case_id == case_id)
    name = AuditEvent.details["name"].as_string()
    for word in search.split():
        query = query.where(
            or_(
                *(contains(each, word) for each in (AuditEvent.action, AuditEvent.actor_name, name))
            )
        )
    return paginate(db, query, paging, described)


def _which_case(db: Session, case_id: UUID) -> str:
    """A case's reference is its content, which the admin may not see."""
    first = db.scalar(select(AuditEvent).filter_by(case_id=case_id, action=_CASE_OPENED).limit(1))
    if first is None:
        return ""
    return f", in the case that {isolated(first.actor_name or '')} opened as event {first.number}"


def case_events(db: Session, case_id: UUID) -> list[AuditEventOut]:
    """A case's whole trail, oldest first."""
    query = select(AuditEvent).where(AuditEvent.case_id == case_id).order_by(AuditEvent.number)
    return [AuditEventOut.model_validate(each) for each in db.scalars(query)]
