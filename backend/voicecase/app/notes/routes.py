from uuid import UUID

from fastapi import APIRouter

from voicecase.app.accounts.access import Practitioner
from voicecase.app.exhibits.access import EditableExhibit, ReadableExhibit
from voicecase.app.http.dependencies import Db
from voicecase.app.notes import service
from voicecase.app.notes.schemas import NoteIn, NoteOut

router = APIRouter(prefix="/cases/{case_id}/exhibits/{exhibit_id}/notes", tags=["notes"])


@router.get("")
def list_notes(db: Db, exhibit: ReadableExhibit) -> list[NoteOut]:
    """In order of their time in the recording."""
    return [NoteOut.model_validate(each) for each in service.notes_of(db, exhibit)]


@router.post("", status_code=201)
def add_note(db: Db, user: Practitioner, exhibit: EditableExhibit, new: NoteIn) -> NoteOut:
    return NoteOut.model_validate(service.add_note(db, user, exhibit, new))


@router.delete("/{note_id}", status_code=204)
def remove_note(db: Db, user: Practitioner, exhibit: EditableExhibit, note_id: UUID) -> None:
    service.remove_note(db, user, exhibit, note_id)
