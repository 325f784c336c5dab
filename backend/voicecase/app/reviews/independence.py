"""Nobody approves their own work, which is any work on the case."""

from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.cases.tables import Case
from voicecase.engine.errors import Refusal
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.bundles.case import Worker

# Reading and checking are no work on a case. Whatever else a colleague does in it is.
READING = ("downloaded", "exported", "played", "heard", "exhibit.opened")
CHECKING = ("checked", "commented", "returned", "approved")


def contributors(db: Session, case: Case) -> set[UUID]:
    """From the audit trail, so that it still holds after a case is no longer shared.

    Those who worked on it before it was imported are known by their accounts, or by their names.
    """
    events = select(AuditEvent).where(AuditEvent.case_id == case.id).distinct()
    shares = events.with_only_columns(AuditEvent.subject_id).filter_by(action="case.shared")
    colleagues = set(db.scalars(shares))
    done = db.execute(events.with_only_columns(AuditEvent.actor_id, AuditEvent.action))
    earlier = _earlier(case)
    names, ids = {label_key(each.name) for each in earlier}, {each.id for each in earlier}
    people = db.scalars(select(User)) if earlier else ()
    before = {each.id for each in people if each.id in ids or label_key(each.name) in names}
    return (
        {case.owner_id}
        | before
        | {
            actor
            for actor, action in done
            if actor and str(actor) in colleagues and not action.endswith(READING + CHECKING)
        }
    )


def workers_of(db: Session, case: Case) -> list[Worker]:
    """For a bundle."""
    here = db.scalars(select(User).where(User.id.in_(contributors(db, case))).order_by(User.name))
    return list(dict.fromkeys([*(Worker(name=u.name, id=u.id) for u in here), *_earlier(case)]))


def _earlier(case: Case) -> list[Worker]:
    return [Worker.model_validate(each) for each in case.earlier_workers or ()]


def independent_reviewers(db: Session, case: Case, sender: User) -> list[User]:
    excluded = contributors(db, case) | {sender.id}
    people = db.scalars(select(User).where(User.active).order_by(User.name, User.id))
    return [person for person in people if person.has("reviewer") and person.id not in excluded]


def require_independent(db: Session, case: Case, reviewer: User) -> None:
    if reviewer.id in contributors(db, case):
        raise Refusal(
            f"{reviewer.name} has worked on this case, and nobody approves their own work. "
            "The report must go to another reviewer."
        )
