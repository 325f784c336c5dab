"""Who may open a case. The admin role alone opens none, and a stranger learns nothing of one."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends
from sqlalchemy import ColumnElement, Select, false, or_, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.access import Practitioner, Reviewer, allow
from voicecase.app.accounts.tables import User
from voicecase.app.cases.tables import Capacity, Case, CaseMember
from voicecase.app.core.database import before_commit
from voicecase.app.core.errors import Forbidden, NotFound
from voicecase.app.http.dependencies import Db
from voicecase.engine.errors import Refusal

CaseUser = Annotated[User, allow("practitioner", "reviewer")]


def in_capacity(user: User, capacity: Capacity) -> ColumnElement[bool]:
    """Picks the cases that this person works on, or reviews. Losing the role ends the access."""
    if not user.has(capacity):
        return false()
    member = Case.id.in_(
        select(CaseMember.case_id).where(
            CaseMember.user_id == user.id, CaseMember.capacity == capacity
        )
    )
    return or_(Case.owner_id == user.id, member) if capacity == "practitioner" else member


def readable_case_ids(user: User) -> Select[UUID]:
    return select(Case.id).where(
        or_(in_capacity(user, "practitioner"), in_capacity(user, "reviewer"))
    )


def acts_as(db: Session, user: User, case_id: UUID, capacity: Capacity) -> bool:
    query = select(Case.id).where(Case.id == case_id, in_capacity(user, capacity))
    return db.scalar(query) is not None


def may_read(db: Session, user: User, case_id: UUID) -> bool:
    return db.scalar(readable_case_ids(user).where(Case.id == case_id)) is not None


def may_edit(db: Session, user: User, case: Case) -> bool:
    return case.closed_at is None and acts_as(db, user, case.id, "practitioner")


def acts_as_owner(db: Session, user: User, case: Case) -> bool:
    """Once the owner is no longer a practitioner here, those it is shared with stand in."""
    has_left = not (case.owner.active and case.owner.has("practitioner"))
    return (case.owner_id == user.id or has_left) and acts_as(db, user, case.id, "practitioner")


def require_open(case: Case) -> None:
    if case.purged_at:
        raise Refusal("This case was purged. Only its history remains.")
    if case.closed_at:
        raise Refusal("This case is closed, so it is read-only. Its owner can reopen it.")


def _require_open_throughout(db: Session, case: Case) -> None:
    """A slow request, such as an upload, must add nothing to a case that was closed meanwhile."""

    def check() -> None:
        db.flush()
        db.refresh(case, with_for_update={"read": True, "key_share": True})
        require_open(case)

    require_open(case)
    before_commit(db, check)


def readable_case(db: Db, user: CaseUser, case_id: UUID) -> Case:
    if not may_read(db, user, case_id):
        raise NotFound("No such case, or it has not been shared with you.")
    return db.get_one(Case, case_id)


def editable_case(db: Db, user: Practitioner, case_id: UUID) -> Case:
    case = readable_case(db, user, case_id)
    if not acts_as(db, user, case_id, "practitioner"):
        raise Forbidden("You review this case, so you cannot change it.")
    _require_open_throughout(db, case)
    return case


def reviewable_case(db: Db, user: Reviewer, case_id: UUID) -> Case:
    case = readable_case(db, user, case_id)
    if not acts_as(db, user, case_id, "reviewer"):
        raise Forbidden("This case was not sent to you for review.")
    _require_open_throughout(db, case)
    return case


def owned_case(db: Db, user: Practitioner, case_id: UUID) -> Case:
    case = readable_case(db, user, case_id)
    if not acts_as_owner(db, user, case):
        raise Forbidden(f"Only the case's owner, {case.owner.name}, can do this.")
    return case


ReadableCase = Annotated[Case, Depends(readable_case)]
EditableCase = Annotated[Case, Depends(editable_case)]
ReviewableCase = Annotated[Case, Depends(reviewable_case)]
OwnedCase = Annotated[Case, Depends(owned_case)]


def admit_reviewer(db: Session, case: Case, reviewer: User) -> None:
    if not acts_as(db, reviewer, case.id, "reviewer"):
        db.add(CaseMember(case_id=case.id, user_id=reviewer.id, capacity="reviewer"))
        db.flush()
