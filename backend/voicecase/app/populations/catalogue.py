"""Single recordings: finding, correcting and removing them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.core.database import find, lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.http.paging import Page, Window, contains, paginate
from voicecase.app.populations.attributes import Spellings, index_attributes, respell
from voicecase.app.populations.filters import is_active, is_held, matching, posing_copies
from voicecase.app.populations.labels import Labels, require_one_sex
from voicecase.app.populations.schemas import (
    CopiedRecording,
    PopulationRecordingOut,
    RecordingCorrection,
    RecordingSearch,
)
from voicecase.app.populations.selections import delete_unheld
from voicecase.app.populations.service import changing, record
from voicecase.app.populations.tables import PopulationRecording as Recording
from voicecase.app.populations.tables import RecordingAttribute, RecordingCopy
from voicecase.engine.errors import Refusal
from voicecase.formats.tables.cells import describe, label_key, read_dates
from voicecase.formats.tables.manifest import RESERVED, SEX_COLUMNS
from voicecase.formats.tables.reading import clean, column_name
from voicecase.formats.tables.workbook import MAX_COLUMNS


def search(
    db: Session, population_id: UUID, wanted: RecordingSearch, paging: Window
) -> Page[PopulationRecordingOut]:
    query = select(Recording).where(matching(population_id, wanted.filter, with_held=True))
    if wanted.text:
        query = query.where(
            or_(contains(Recording.name, wanted.text), contains(Recording.speaker, wanted.text))
        )
    if wanted.only_copies:
        query = query.where(is_held())
    query = query.order_by(Recording.speaker, Recording.session, Recording.name)
    page = paginate(db, query, paging, PopulationRecordingOut.model_validate)
    _add_copies(db, page.items)
    return page


def describe_recording(db: Session, recording: Recording) -> PopulationRecordingOut:
    db.flush()
    described = PopulationRecordingOut.model_validate(recording)
    _add_copies(db, [described])
    return described


def _add_copies(db: Session, recordings: Sequence[PopulationRecordingOut]) -> None:
    originals = defaultdict(list)
    pairs = posing_copies().where(RecordingCopy.copy_id.in_([each.id for each in recordings]))
    for copy_id, original_id, name in db.execute(pairs):
        originals[copy_id].append(CopiedRecording(id=original_id, name=name))
    for recording in recordings:
        recording.copy_of = originals[recording.id]


def correct(db: Session, user: User, recording_id: UUID, change: RecordingCorrection) -> Recording:
    recording = _changing(db, recording_id)
    population_id = recording.population_id
    affected = Recording.id == recording.id
    if change.whole_speaker:
        affected = (Recording.population_id == population_id) & (
            Recording.speaker == recording.speaker
        )
    targets = db.scalars(select(Recording).where(affected, Recording.state != "withdrawn")).all()
    active_ids = select(Recording.id).where(affected, is_active(population_id))
    db.execute(delete(RecordingAttribute).where(RecordingAttribute.recording_id.in_(active_ids)))
    labels = Labels(db, population_id, among=~affected)
    before = _labels_of(recording)
    typed = _read_attributes(change.attributes)
    for name, value in typed.items():
        if (old := recording.attributes.get(name, "")) != value and label_key(old) == label_key(
            value
        ):
            respell(db, population_id, name, old, value)
    attributes = Spellings(db, population_id).applied(typed)

    speaker = _label(change.speaker, recording.speaker)
    if (
        labels.has(speaker)
        and not labels.has(recording.speaker)
        and speaker != recording.speaker
        and not change.merge
    ):
        raise Conflict(
            f'The population has a speaker "{speaker}" already, so this would make one person of '
            f'"{recording.speaker}" and "{speaker}". Confirm that, or use another name.'
        )
    recording.session = _label(change.session, recording.session)
    if change.condition:
        recording.condition = None if change.condition == "both" else change.condition
    for target in targets:
        target.speaker = _label(change.speaker, target.speaker)
        target.attributes = {n: v for n, v in (target.attributes | attributes).items() if v}
        target.style = target.attributes.get("style", "")
        if len(target.attributes) > MAX_COLUMNS:
            raise Refusal(f"A recording can have up to {MAX_COLUMNS} attributes.")
        if problem := labels.problem(target.speaker, target.session):
            raise Refusal(problem)
    index_attributes(
        db, population_id, {t.id: t.attributes for t in targets if t.state == "active"}
    )
    after = _labels_of(recording)
    changes = {
        n: (before.get(n), after.get(n)) for n in before | after if before.get(n) != after.get(n)
    }
    if changes.keys() & {"speaker", *SEX_COLUMNS}:
        require_one_sex(db, population_id, {recording.speaker})
    details: dict[str, object] = {
        "recordings": len(targets),
        "fields": ", ".join(sorted(changes.keys() - set(RESERVED))),
    }
    # Attributes are erased with a withdrawal, and the trail never is, so it has only their names.
    details["changes"] = {name: both for name, both in changes.items() if name in RESERVED}
    record(db, user, "recording.corrected", recording.id, population_id, recording.name, **details)
    return recording


def _labels_of(recording: Recording) -> dict[str, str | None]:
    own = {name: getattr(recording, name) for name in ("speaker", "session", "condition")}
    return {**recording.attributes, **own}


def _label(typed: str | None, present: str) -> str:
    if typed is not None and not clean(typed):
        raise Refusal("A speaker or session needs a name that can be seen.")
    return present if typed is None else clean(typed)


def _read_attributes(typed: Mapping[str, str]) -> dict[str, str]:
    attributes = {column_name(name): clean(value) for name, value in typed.items()}
    for name in attributes:
        if not name or name in RESERVED:
            raise Refusal(f'"{name}" cannot be the name of an attribute. Choose another.')
    if text := attributes.get("date"):
        dates, faults = read_dates([text])
        if faults:
            raise Refusal(f"The {describe('date', text, faults[text])}")
        attributes["date"] = dates[text]
    return attributes


def remove(db: Session, user: User, recording_id: UUID) -> None:
    """Take a recording out of the population. Its audio stays while a selection holds it."""
    recording = _changing(db, recording_id)
    recording.state = "removed"
    db.execute(delete(RecordingAttribute).filter_by(recording_id=recording_id))
    db.flush()
    delete_unheld(db)
    record(db, user, "recording.removed", recording_id, recording.population_id, recording.name)


def _changing(db: Session, recording_id: UUID) -> Recording:
    recording = find(db, Recording, recording_id)
    changing(db, recording.population_id)
    if lock(db, recording).state != "active":
        raise NotFound("This recording is no longer in the population.")
    return recording
