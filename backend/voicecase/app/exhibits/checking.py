"""What people state about a version of a marking after it is saved."""

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, Forbidden
from voicecase.app.core.tables import now
from voicecase.app.exhibits.markings import get_version, record
from voicecase.app.exhibits.tables import Marking, MarkingVersion


def check_marking(db: Session, user: User, marking: Marking, number: int) -> MarkingVersion:
    """Record that a second person has listened to a version and agrees with it."""
    version = get_version(db, marking, number)
    if version.is_by(user):
        raise Forbidden("You made this marking, so somebody else must check it.")
    lock(db, version)
    if version.checked_by:
        raise Conflict(f"{version.checked_by.name} has checked this marking already.")
    version.checked_by, version.checked_at = user, now()
    record(db, user, "marking.checked", marking.exhibit, version=number)
    return version


def state_one_voice(
    db: Session, user: User, marking: Marking, number: int, reason: str
) -> MarkingVersion:
    """Record why what sounded like a second voice is none. A reason is never replaced."""
    version, statement = lock(db, get_version(db, marking, number)), f"“{reason}” ({user.name})"
    if not version.second_voice:
        raise Conflict("No second voice was heard in this version of the marking.")
    if version.one_voice not in ("", statement):
        raise Conflict(f"A reason has been given already: {version.one_voice}")
    if not version.one_voice:
        version.one_voice = statement
        record(db, user, "marking.explained", marking.exhibit, version=number)
    return version
