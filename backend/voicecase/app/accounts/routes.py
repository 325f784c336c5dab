"""What the lab admin does with accounts, and their view of the whole audit trail."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from sqlalchemy import select

from voicecase.app.accounts import own_routes, service
from voicecase.app.accounts.access import Admin, Anyone
from voicecase.app.accounts.schemas import Person, UserChange, UserIn, UserOut
from voicecase.app.accounts.tables import Role, User
from voicecase.app.audit import service as audit
from voicecase.app.audit.chain import check_chain
from voicecase.app.audit.schemas import AuditEventOut, ChainCheck
from voicecase.app.core.database import find
from voicecase.app.http.dependencies import Db
from voicecase.app.http.paging import Page, Paging, paginate

router = APIRouter(tags=["accounts"])
router.include_router(own_routes.router)


@router.get("/people")
def list_people(db: Db, user: Anyone, role: Role | None = None) -> list[Person]:
    return [Person.model_validate(each) for each in service.people(db, role)]


@router.get("/users")
def list_users(db: Db, admin: Admin, paging: Paging) -> Page[UserOut]:
    query = select(User).order_by(User.active.desc(), User.name, User.username)
    return paginate(db, query, paging, UserOut.model_validate)


@router.post("/users", status_code=201)
def create_user(form: UserIn, db: Db, admin: Admin) -> UserOut:
    """The password is temporary: its owner replaces it at their first login."""
    user = service.create_user(db, admin, **form.model_dump(), temporary_password=True)
    return UserOut.model_validate(user)


@router.put("/users/{user_id}")
def change_user(user_id: UUID, change: UserChange, db: Db, admin: Admin) -> UserOut:
    user = find(db, User, user_id)
    service.change_user(db, admin, user, change)
    return UserOut.model_validate(user)


@router.get("/audit")
def list_audit_events(
    db: Db, admin: Admin, paging: Paging, search: Annotated[str, Query(max_length=200)] = ""
) -> Page[AuditEventOut]:
    return audit.list_events(db, paging, search=search, names=service.names_by_id(db))


@router.get("/audit/check")
def check_audit_chain(db: Db, admin: Admin) -> ChainCheck:
    return check_chain(db)
