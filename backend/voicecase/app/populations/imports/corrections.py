"""What a row says differently of a recording that the population has already."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import delete
from sqlalchemy.orm import Session

from voicecase.app.populations.attributes import Spellings, index_attributes
from voicecase.app.populations.tables import (
    PopulationImport,
    PopulationRecording,
    RecordingAttribute,
)
from voicecase.formats.tables.cells import label_key


def corrected(draft: PopulationImport, row: Any, recording: Any) -> dict[str, Any]:
    """The recording's side and attributes. Columns that the sheet lacks stay as they are."""
    kept = {name: own for name, own in recording.attributes.items() if name not in draft.columns}
    has_side = "condition" in (draft.own_columns or ())
    return {
        "condition": row.condition if has_side else recording.condition,
        "attributes": kept | row.attributes,
    }


def differences(draft: PopulationImport, row: Any, recording: Any) -> list[str]:
    new = corrected(draft, row, recording)
    old = {name: getattr(recording, name) for name in new}
    old, new = ({**own.pop("attributes"), **own} for own in (old, new))
    return [
        f"{name} from {_shown(old.get(name))} to {_shown(new.get(name))}"
        for name in old | new
        if label_key(old.get(name) or "") != label_key(new.get(name) or "")
    ]


def apply(db: Session, draft: PopulationImport, rows: Sequence[Any]) -> None:
    """Each row's `originals` names its recording."""
    spellings, attributes = Spellings(db, draft.population_id), {}
    for row in rows:
        recording = db.get_one(PopulationRecording, UUID(row.originals[0]))
        for name, value in corrected(draft, row, recording).items():
            setattr(recording, name, value)
        attributes[recording.id] = recording.attributes = spellings.applied(recording.attributes)
        recording.style = recording.attributes.get("style", "")
        db.execute(delete(RecordingAttribute).filter_by(recording_id=recording.id))
    index_attributes(db, draft.population_id, attributes)


def _shown(value: str | None) -> str:
    return f'"{value[:60]}"' if value else "nothing"
