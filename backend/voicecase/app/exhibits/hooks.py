"""How the features that rest on an exhibit keep it from being removed."""

from collections.abc import Callable
from typing import TypeAlias

from sqlalchemy.orm import Session

from voicecase.app.exhibits.tables import Exhibit

Guard: TypeAlias = Callable[[Session, Exhibit], str | None]

_guards: list[Guard] = []


def guards_deletion(guard: Guard) -> Guard:
    """Register what gives the reason that an exhibit must stay, or None."""
    _guards.append(guard)
    return guard


def reason_to_keep(db: Session, exhibit: Exhibit) -> str | None:
    return next(filter(None, (guard(db, exhibit) for guard in _guards)), None)
