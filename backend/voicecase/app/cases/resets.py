"""Whoever resets a password can act as its owner, so each of that person's cases says so."""

from uuid import UUID

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from voicecase.app.accounts import service as accounts
from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.cases.schemas import PasswordResetNotice
from voicecase.app.cases.tables import Case, CaseMember

ACTION = "member.password_reset"
ON_THE_SERVER = "somebody on the server"


def reset_password(db: Session, admin: User | None, user: User, password: str) -> None:
    """Roles do not matter here, since an admin can give them back."""
    accounts.set_temporary_password(db, admin, user, password)
    seats = select(CaseMember.case_id).filter_by(user_id=user.id)
    theirs = select(Case.id).where(or_(Case.owner_id == user.id, Case.id.in_(seats)))
    for case_id in db.scalars(theirs.filter_by(purged_at=None)):
        audit.record(db, admin, ACTION, user.id, case_id, name=user.name)


def password_resets(db: Session, case_id: UUID) -> list[PasswordResetNotice]:
    events = (
        select(AuditEvent).filter_by(case_id=case_id, action=ACTION).order_by(AuditEvent.number)
    )
    return [
        PasswordResetNotice(
            of=each.details["name"], by=each.actor_name or ON_THE_SERVER, at=each.at
        )
        for each in db.scalars(events)
    ]
