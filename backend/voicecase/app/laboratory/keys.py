"""The keys with which the laboratory signs its bundles. No private half ever leaves the server."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.laboratory.tables import SigningKey
from voicecase.formats.archives.signing import fingerprint_of, new_key


def keys_of(db: Session) -> list[SigningKey]:
    """Newest first."""
    return list(
        db.scalars(select(SigningKey).order_by(SigningKey.created_at.desc(), SigningKey.id))
    )


def current_key(db: Session) -> bytes:
    """The first is made when it is first needed."""
    return next((each.private_key for each in keys_of(db)), None) or add_key(db, None)


def add_key(db: Session, user: User | None) -> bytes:
    db.add(key := SigningKey(private_key=new_key()))
    db.flush()
    audit.record(db, user, "signing_key.made", fingerprint_of(key.private_key))
    return key.private_key
