"""Each event's hash covers its own fields and the hash before it."""

import hashlib
import json
from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from voicecase.app.audit.schemas import ChainCheck
from voicecase.app.audit.tables import AuditEvent, AuditHead
from voicecase.app.core.tables import now

FIRST_HASH = "0" * 64


def event_hash(event: AuditEvent) -> str:
    fields = [
        event.previous_hash,
        event.number,
        event.at.isoformat(timespec="microseconds"),
        event.actor_id,
        event.actor_name,
        event.action,
        event.subject_id,
        event.case_id,
        event.details,
    ]
    text = json.dumps(fields, sort_keys=True, separators=(",", ":"), default=str)
    return hashlib.sha256(text.encode()).hexdigest()


def append(db: Session, events: Sequence[AuditEvent]) -> None:
    advance = update(AuditHead).values(number=AuditHead.number + len(events))
    end, last_hash = db.execute(advance.returning(AuditHead.number, AuditHead.hash)).one()
    for number, event in enumerate(events, end - len(events) + 1):
        event.number, event.at, event.previous_hash = number, now(), last_hash
        event.hash = last_hash = event_hash(event)
    db.add_all(events)
    db.execute(update(AuditHead).values(hash=last_hash))


def check_chain(db: Session) -> ChainCheck:
    """Find the first event that was changed or removed."""
    end, end_hash = db.execute(select(AuditHead.number, AuditHead.hash)).one()
    query = select(AuditEvent).where(AuditEvent.number <= end).order_by(AuditEvent.number)
    count, last_hash, fault = 0, FIRST_HASH, None
    with db.scalars(query.execution_options(yield_per=1000)) as events:
        for event in events:
            if event.number != count + 1:
                break
            if event.previous_hash != last_hash or event.hash != event_hash(event):
                fault = f"Audit event {event.number} was changed."
                break
            count, last_hash = event.number, event.hash
    if not fault and count < end:
        fault = f"Audit event {count + 1} is missing."
    if not fault and last_hash != end_hash:
        fault = f"Audit event {count} was changed."
    return ChainCheck(events=end, last_hash=end_hash, fault=fault)
