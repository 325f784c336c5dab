"""Writing a large import in short turns, since SQLite lets only one request write at a time.

From the first turn until `finish`, the import counts as not yet described. So nothing is ever
checked or admitted from half of its rows, even after a crash.
"""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar
from uuid import uuid4

from sqlalchemy.orm import Session

from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict
from voicecase.app.populations.tables import PopulationImport

Item = TypeVar("Item")
TURN = 10_000
_PAUSE_S = 0.11
"""Longer than a waiting writer sleeps between its tries."""


def in_turns(
    db: Session, draft: PopulationImport, items: Sequence[Item]
) -> Iterator[Sequence[Item]]:
    """The caller holds the import's lock. One turn's worth is not committed here."""
    draft.writer = mine = uuid4()
    for start in range(0, len(items), TURN):
        if start:
            db.commit()
            time.sleep(_PAUSE_S)
            if lock(db, draft).writer != mine:
                raise Conflict("Somebody else changed this import just now. Look at it again.")
        yield items[start : start + TURN]


def finish(draft: PopulationImport) -> None:
    draft.writer = None
