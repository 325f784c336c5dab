"""Which stored files the database refers to."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.core import features
from voicecase.app.core.tables import Base, FileHash

_MOST_TO_LOOK_UP = 500


def referenced_files(db: Session, among: Collection[str] | None = None) -> set[str]:
    """Every hash that a FileHash column names, or those of `among` that are."""
    features.load_all()
    found: set[str] = set()
    for table in Base.metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, FileHash):
                query = select(column).where(column.is_not(None))
                if among is not None and len(among) <= _MOST_TO_LOOK_UP:
                    query = query.where(column.in_(among))
                found.update(db.scalars(query))
    return found if among is None else found.intersection(among)
