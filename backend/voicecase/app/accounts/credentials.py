"""Logins and API tokens: random secrets that expire and can be revoked."""

import hashlib
import secrets
from datetime import timedelta
from uuid import UUID

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.passwords import try_password
from voicecase.app.accounts.tables import Credential, CredentialKind, User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound, NotLoggedIn
from voicecase.app.core.site import site_of
from voicecase.app.core.tables import now

MAX_TOKENS = 20
MAX_LOGINS = 20


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(
    db: Session, user: User | None, kind: CredentialKind, label: str, lifetime: timedelta
) -> tuple[Credential, str]:
    secret = secrets.token_urlsafe(32)
    credential = Credential(
        kind=kind, secret_hash=_digest(secret), user=user, label=label, expires_at=now() + lifetime
    )
    db.execute(delete(Credential).where(Credential.expires_at <= now()))
    db.add(credential)
    db.flush()
    return credential, secret


def look_up(db: Session, kind: CredentialKind, secret: str) -> Credential | None:
    query = select(Credential).filter_by(kind=kind, secret_hash=_digest(secret))
    return db.scalar(query.where(Credential.expires_at > now()))


def held_by(db: Session, user: User) -> list[Credential]:
    query = select(Credential).where(Credential.user_id == user.id, Credential.expires_at > now())
    return list(db.scalars(query.order_by(Credential.created_at.desc())))


def check_login(db: Session, username: str, password: str, address: str) -> User:
    username = username.casefold()
    user = db.scalar(select(User).filter_by(username=username))
    tried = user.password_hash if user and user.active else None
    is_right = try_password(db, username, address, password, tried)
    if user and is_right and lock(db, user).password_hash == tried:  # not reset meanwhile
        return user
    db.rollback()
    with site_of(db).transaction() as lasting:
        audit.record(lasting, None, "login.failed", user.id if user else None, address=address)
    raise NotLoggedIn("The username or password is wrong, or the account is disabled.")


def start_login(db: Session, user: User, address: str) -> str:
    for oldest in [each for each in held_by(db, user) if each.kind == "login"][MAX_LOGINS - 1 :]:
        db.delete(oldest)
    lifetime = timedelta(hours=site_of(db).settings.login_hours)
    credential, secret = issue(db, user, "login", address, lifetime)
    audit.record(db, user, "login.succeeded", credential.id, address=address)
    return secret


def create_token(db: Session, user: User, label: str, days: int) -> tuple[Credential, str]:
    if sum(each.kind == "token" for each in held_by(db, lock(db, user))) >= MAX_TOKENS:
        raise Conflict(f"You have {MAX_TOKENS} API tokens, which is the limit. Revoke one first.")
    credential, secret = issue(db, user, "token", label, timedelta(days=days))
    audit.record(db, user, "token.created", credential.id, name=label, days=days)
    return credential, secret


def revoke(db: Session, user: User, credential_id: UUID) -> None:
    credential = db.get(Credential, credential_id)
    if credential is None or credential.user_id != user.id:
        raise NotFound("No such login or token.")
    db.delete(credential)
    action = "login.ended" if credential.kind == "login" else "token.revoked"
    audit.record(db, user, action, credential.id)


def revoke_all(db: Session, user: User, but: Credential | None = None) -> None:
    for credential in held_by(db, user):
        if credential is not but:
            db.delete(credential)
