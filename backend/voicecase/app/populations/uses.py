"""Features that freeze selections say here how their work is named in a withdrawal's list."""

from collections.abc import Callable
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.populations.schemas import Use

__all__ = ["Use", "describe_use", "describes_use"]

Describer = Callable[[Session, User, UUID], Use | None]
_describers: dict[str, Describer] = {}


def describes_use(owner_kind: str) -> Callable[[Describer], Describer]:
    """The describer tells `user` no more of a case than they may read."""

    def register(describer: Describer) -> Describer:
        _describers[owner_kind] = describer
        return describer

    return register


def describe_use(db: Session, user: User, owner_kind: str, owner_id: UUID) -> Use:
    describer = _describers.get(owner_kind)
    use = describer(db, user, owner_id) if describer else None
    return use or Use(title=owner_kind.capitalize())
