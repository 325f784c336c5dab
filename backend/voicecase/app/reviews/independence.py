"""Nobody approves their own work, which is any work on the case."""

from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.cases.tables import Case
from voicecase.engine.errors import Refusal

# Reading and checking are no work on a case. Every other action counts, future ones too.
READING = ("downloaded", "exported", "played", "heard")
CHECKING = ("checked", "commented", "returned", "approved")


def contributors(db: Session, case: Case) -> set[UUID]:
    """From the audit trail, so that it still holds after a case is no longer shared."""
    done = db.execute(
        select(AuditEvent.actor_id, AuditEvent.action)
        .where(AuditEvent.case_id == case.id)
        .distinct()
    )
    workers = {actor for actor, action in done if actor and not action.endswith(READING + CHECKING)}
    return workers | {case.owner_id}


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
