"""The rules for creating and changing accounts."""

import re
from collections.abc import Iterable
from typing import get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts import credentials, passwords
from voicecase.app.accounts.schemas import PasswordChange, UserChange
from voicecase.app.accounts.tables import Credential, Role, User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, Forbidden
from voicecase.app.http.edits import fields_of, merged
from voicecase.engine.errors import Refusal

MAX_PEOPLE_LISTED = 2000


def _in_order(roles: Iterable[Role]) -> list[Role]:
    ordered = sorted(set(roles), key=get_args(Role).index)
    if not ordered:
        raise Refusal("Give the account at least one role.")
    return ordered


def create_user(
    db: Session,
    actor: User | None,
    *,
    username: str,
    name: str,
    password: str,
    roles: Iterable[Role],
    temporary_password: bool = False,
) -> User:
    username = username.casefold()
    if not re.fullmatch(r"[\w.@+-]{1,100}", username):
        raise Refusal("A username has up to 100 letters, digits and . _ - @ +, with no spaces.")
    if db.scalar(select(User.id).filter_by(username=username)):
        raise Conflict(f"The username {username} is taken. Choose another.")
    user = User(
        username=username,
        name=name,
        roles=_in_order(roles),
        password_hash=passwords.hash_password(password),
        must_change_password=temporary_password,
    )
    db.add(user)
    db.flush()
    audit.record(
        db, actor, "account.created", user.id, name=name, username=username, roles=user.roles
    )
    return user


def people(db: Session, role: Role | None = None) -> list[User]:
    """Those who can log in, by name."""
    query = select(User).where(User.active).order_by(User.name).limit(MAX_PEOPLE_LISTED)
    return [user for user in db.scalars(query) if role is None or user.has(role)]


def names_by_id(db: Session) -> dict[str, str]:
    return {str(key): name for key, name in db.execute(select(User.id, User.name))}


def change_user(db: Session, admin: User, user: User, change: UserChange) -> None:
    """An admin cannot demote themselves, nor two demote each other, so one always remains."""
    for each in sorted({admin, user}, key=lambda each: each.id):
        lock(db, each)
    if not (admin.active and admin.has("admin")):
        raise Forbidden("You are no longer a lab admin.")
    change = merged(change, fields_of(user, "name", "roles", "active"))
    if user.id == admin.id and not (change.active and "admin" in change.roles):
        raise Conflict(
            "You cannot disable yourself or drop your own admin role. Another admin can."
        )
    changes = audit.assign(
        user, name=change.name, roles=_in_order(change.roles), active=change.active
    )
    if not user.active:
        credentials.revoke_all(db, user)
    audit.record(
        db,
        admin,
        "account.changed",
        user.id,
        username=user.username,
        name=user.name,
        roles=user.roles,
        active=user.active,
        changes=changes,
    )


def set_temporary_password(db: Session, admin: User | None, user: User, password: str) -> None:
    """Ends every login and token. `cases.resets` calls this, and tells the person's cases."""
    _set_password(db, user, passwords.hash_password(password), temporary=True)
    audit.record(db, admin, "password.reset", user.id, name=user.name, username=user.username)


def change_password(
    db: Session, user: User, change: PasswordChange, current: Credential, address: str
) -> None:
    """Ends every other login and token."""
    if change.password == change.current_password:
        raise Refusal("The new password is the same as the current one. Choose another.")
    new_hash = passwords.hash_password(change.password)
    if not passwords.try_password(
        db, user.username, address, change.current_password, user.password_hash
    ):
        raise Refusal("The current password is wrong.")
    _set_password(db, user, new_hash, temporary=False, keep=current)
    audit.record(db, user, "password.changed", user.id)


def _set_password(
    db: Session, user: User, password_hash: str, *, temporary: bool, keep: Credential | None = None
) -> None:
    passwords.forget_attempts(db, user.username)
    lock(db, user)
    user.password_hash, user.must_change_password = password_hash, temporary
    credentials.revoke_all(db, user, but=keep)
