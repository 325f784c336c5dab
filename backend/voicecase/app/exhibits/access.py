"""The exhibit in a route's path, for those who may read its case or change it."""

import time
from typing import Annotated
from uuid import UUID

from fastapi import Depends

from voicecase.app.cases.access import CaseUser, EditableCase, ReadableCase
from voicecase.app.core.database import after_commit, after_transaction
from voicecase.app.core.errors import NotFound
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.service import get_exhibit
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.http.dependencies import Db

_SITTING_S = 1800
_MAX_SITTINGS = 10_000
_sittings: dict[tuple[UUID, UUID], float] = {}


def readable_exhibit(db: Db, case: ReadableCase, exhibit_id: UUID) -> Exhibit:
    return get_exhibit(db, case, exhibit_id)


def editable_exhibit(db: Db, case: EditableCase, exhibit_id: UUID) -> Exhibit:
    return get_exhibit(db, case, exhibit_id)


ReadableExhibit = Annotated[Exhibit, Depends(readable_exhibit)]
EditableExhibit = Annotated[Exhibit, Depends(editable_exhibit)]


def _marking(exhibit: Exhibit, marking_id: UUID | None) -> Marking:
    """Without an id, that of the exhibit's first speaker."""
    for marking in exhibit.markings:
        if marking.id == (marking_id or exhibit.id):
            return marking
    raise NotFound("This exhibit has no such marking.")


def readable_marking(exhibit: ReadableExhibit, marking_id: UUID | None = None) -> Marking:
    return _marking(exhibit, marking_id)


def editable_marking(exhibit: EditableExhibit, marking_id: UUID | None = None) -> Marking:
    return _marking(exhibit, marking_id)


ReadableMarking = Annotated[Marking, Depends(readable_marking)]
EditableMarking = Annotated[Marking, Depends(editable_marking)]


def heard_exhibit(db: Db, user: CaseUser, exhibit: ReadableExhibit) -> Exhibit:
    """An exhibit whose audio is about to be sent. A sitting's many requests are one audit event."""
    markings.inspection_of(exhibit)
    key, now_s = (user.id, exhibit.id), time.monotonic()
    if now_s >= _sittings.get(key, now_s):
        if len(_sittings) >= _MAX_SITTINGS:
            _sittings.clear()
        markings.record(db, user, "exhibit.opened", exhibit)
        # Requests come several at once, so the sitting starts now, and ends if this one fails.
        _sittings[key] = now_s + _SITTING_S
        after_transaction(db, lambda: _sittings.pop(key, None))
        after_commit(db, lambda: _sittings.update({key: now_s + _SITTING_S}))
    return exhibit


HeardExhibit = Annotated[Exhibit, Depends(heard_exhibit)]
