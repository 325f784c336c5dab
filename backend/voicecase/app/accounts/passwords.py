"""Argon2id hashes, and a limit on how fast passwords can be guessed."""

import hashlib
import secrets
import threading
import unicodedata
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import PasswordAttempt
from voicecase.app.core.errors import TooManyAttempts
from voicecase.app.core.site import site_of
from voicecase.app.core.tables import now
from voicecase.engine.errors import Refusal

MIN_LENGTH = 12
WINDOW_MINUTES = 15
TRIES_FOR_ONE_NAME_FROM_ONE_ADDRESS = 5
TRIES_FOR_ONE_NAME_OR_ADDRESS = 50

_hasher = PasswordHasher()
_hashing = threading.BoundedSemaphore(4)  # each hash takes 64 MB


def hash_password(password: str) -> str:
    if len(password) < MIN_LENGTH:
        raise Refusal(f"A password needs at least {MIN_LENGTH} characters. A few words will do.")
    with _hashing:
        return _hasher.hash(unicodedata.normalize("NFKC", password))


@cache
def _nobodys_hash() -> str:
    return hash_password(secrets.token_hex())


def try_password(
    db: Session, username: str, address: str, password: str, password_hash: str | None
) -> bool:
    """An unknown name takes as long and is throttled alike, which hides who has an account."""
    _count_attempt(db, username, address)
    expected = password_hash or _nobodys_hash()
    try:
        with _hashing:
            _hasher.verify(expected, unicodedata.normalize("NFKC", password))
    except VerificationError:
        return False
    forget_attempts(db, username)
    return True


def forget_attempts(db: Session, username: str) -> None:
    db.execute(delete(PasswordAttempt).where(PasswordAttempt.username_hash == _digest(username)))


def _digest(username: str) -> str:
    """People type passwords into the wrong box, so what they typed is not kept."""
    return hashlib.sha256(username.encode()).hexdigest()


def _count_attempt(request_db: Session, username: str, address: str) -> None:
    """Commits before the password is tried, so guesses sent together are counted too."""
    same_name = PasswordAttempt.username_hash == _digest(username)
    same_address = PasswordAttempt.address == address
    count = select(func.count()).select_from(PasswordAttempt)
    with site_of(request_db).transaction() as db:
        start = now() - timedelta(minutes=WINDOW_MINUTES)
        db.execute(delete(PasswordAttempt).where(PasswordAttempt.created_at < start))
        attempt = PasswordAttempt(username_hash=_digest(username), address=address)
        db.add(attempt)
    with site_of(request_db).transaction() as db:
        refused = any(
            (db.scalar(count.where(condition)) or 0) > limit
            for condition, limit in (
                (same_name & same_address, TRIES_FOR_ONE_NAME_FROM_ONE_ADDRESS),
                (same_name, TRIES_FOR_ONE_NAME_OR_ADDRESS),
                (same_address, TRIES_FOR_ONE_NAME_OR_ADDRESS),
            )
        )
        if refused:  # a refused try does not lengthen the wait
            db.execute(delete(PasswordAttempt).where(PasswordAttempt.id == attempt.id))
    if refused:
        raise TooManyAttempts(
            f"Too many wrong passwords. Wait {WINDOW_MINUTES} minutes, "
            "or ask the lab admin to reset yours."
        )
