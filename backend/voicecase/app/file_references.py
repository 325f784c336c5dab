"""Which stored files the database refers to."""

from collections.abc import Callable, Collection, Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app import features
from voicecase.app.tables import Base, FileHash

Lister = Callable[[Session], Iterable[str]]
_listers: list[Lister] = []
_MOST_TO_LOOK_UP = 500


def refers_to_files(lister: Lister) -> Lister:
    """Declare hashes that are kept elsewhere than in a FileHash column."""
    _listers.append(lister)
    return lister


def referenced_files(db: Session, among: Collection[str] | None = None) -> set[str]:
    """Every hash that some feature refers to, or those of `among` that are."""
    features.load_all()
    found = {sha256 for lister in _listers for sha256 in lister(db)}
    for table in Base.metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, FileHash):
                query = select(column).where(column.is_not(None))
                if among is not None and len(among) <= _MOST_TO_LOOK_UP:
                    query = query.where(column.in_(among))
                found.update(db.scalars(query))
    return found if among is None else found.intersection(among)
