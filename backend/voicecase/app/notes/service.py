"""Adding and removing notes. A note is never changed, so none is overwritten."""

from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from voicecase.app.accounts.tables import User
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Forbidden, NotFound
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.notes.schemas import NoteIn
from voicecase.app.notes.tables import ExhibitNote
from voicecase.engine.errors import Refusal
from voicecase.formats.audio.reading import require_within

MAX_NOTES = 2000


def notes_of(db: Session, exhibit: Exhibit) -> list[ExhibitNote]:
    own = (
        select(ExhibitNote).filter_by(exhibit_id=exhibit.id).options(joinedload(ExhibitNote.author))
    )
    return list(db.scalars(own.order_by(ExhibitNote.time_s, ExhibitNote.created_at)))


def add_note(db: Session, user: User, exhibit: Exhibit, new: NoteIn) -> ExhibitNote:
    """Sending the same note twice adds it once."""
    require_within(exhibit.name, markings.inspection_of(exhibit).duration_s, new.time_s)
    notes = notes_of(db, lock(db, exhibit))
    for each in notes:
        if (each.author_id, each.time_s, each.text) == (user.id, new.time_s, new.text):
            return each
    if len(notes) >= MAX_NOTES:
        raise Refusal(f"An exhibit can have {MAX_NOTES:,} notes. Remove some first.")
    db.add(note := ExhibitNote(exhibit_id=exhibit.id, author=user, **dict(new)))
    db.flush()
    markings.record(db, user, "note.added", exhibit)
    return note


def remove_note(db: Session, user: User, exhibit: Exhibit, note_id: UUID) -> None:
    lock(db, exhibit)
    note = db.get(ExhibitNote, note_id)
    if note is None or note.exhibit_id != exhibit.id:
        raise NotFound("This exhibit has no such note.")
    if note.author_id != user.id:
        raise Forbidden(f"Only {note.author.name}, who wrote this note, can remove it.")
    db.delete(note)
    markings.record(db, user, "note.removed", exhibit)
