"""What the audio says about each row: unreadable, silent, a duplicate, or a copy of another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, bindparam, select, update
from sqlalchemy.orm import Session

from voicecase.app.core.database import find
from voicecase.app.populations.fingerprints import COLUMNS, fingerprint_of
from voicecase.app.populations.imports import corrections
from voicecase.app.populations.imports.measuring import fingerprint_in
from voicecase.app.populations.imports.schemas import RowStatus
from voicecase.app.populations.labels import Labels, sex_faults
from voicecase.app.populations.tables import (
    ImportFile,
    ImportRow,
    Population,
    PopulationImport,
    RecordingFingerprint,
)
from voicecase.app.populations.tables import PopulationRecording as Recording
from voicecase.engine.audio import fingerprint
from voicecase.engine.audio.fingerprint import Fingerprint
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import Choice
from voicecase.formats.audio.reading import require_channel, require_within
from voicecase.formats.tables.manifest_marks import regions_of
from voicecase.pipeline.checks.exhibits import copies_among

MIN_SPEECH_S = 0.2
_OVERHANG_S = 0.5
_COPIES_NAMED = 3


@dataclass
class _Audio:
    """One channel of one file: a row's, or that of a recording which the population has."""

    id: UUID
    name: str
    speaker: str
    session: str
    fingerprint: Fingerprint = field(default_factory=Fingerprint)
    duration_s: float = 0
    row: int | None = None
    status: RowStatus = "ready"
    messages: list[str] = field(default_factory=list)
    originals: list[str] = field(default_factory=list)

    @property
    def sitting(self) -> tuple[str, str]:
        return self.speaker, self.session

    @property
    def described(self) -> str:
        place = f"{self.name} in the population" if self.row is None else f"row {self.row}"
        return f"{place} (speaker {self.speaker}, session {self.session})"

    def refuse(self, message: str) -> None:
        self.status = "problem"
        self.messages.append(message)


def channel_of(row: Any, file: Any) -> int:
    inspection = file.findings
    channel = row.channel or inspection["only_channel"]
    if channel is None:
        raise Refusal(
            f"{file.path} has {inspection['channels']} channels that differ, and channels are "
            "never mixed. Give the speaker's channel (1 is left) in a column named channel."
        )
    require_channel(file.path, inspection["channels"], channel)
    return channel


def files_by_path(db: Session, import_id: UUID) -> dict[str, Any]:
    files = select(ImportFile.__table__).filter_by(import_id=import_id)
    return {file.path: file for file in db.execute(files.where(ImportFile.role.is_not(None)))}


def regions_of_row(row: Any, annotation: Any, channel: int | None) -> list[Any] | None:
    found = annotation.findings if annotation else {}
    marked = tuple(Segment(*each) for each in found.get("regions") or ())
    speech = Choice(marked, found.get("channel")) if marked else None
    span = Segment(*row.span) if row.span else None
    regions = regions_of(speech, span, channel, row.annotation_path or row.file)
    return [list(each) for each in regions] if regions else None


def judge(db: Session, draft: PopulationImport) -> None:
    revision = find(db, Population, draft.population_id).revision
    files, labels = files_by_path(db, draft.id), Labels(db, draft.population_id)
    rows = select(ImportRow.__table__).filter_by(import_id=draft.id).order_by(ImportRow.row)
    own = Recording.population_id == draft.population_id, Recording.state == "active"
    present = {(each.sha256, each.channel): each for each in _recordings(db, *own)}
    labelled = {key: (each.speaker, each.attributes) for key, each in present.items()}
    judged = []
    holders: dict[tuple[str, int], list[_Audio]] = defaultdict(list)
    for row in db.execute(rows).all():
        if row.manifest_problems:
            continue
        audio = _Audio(row.recording_id, row.file, row.speaker, row.session, row=row.row)
        judged.append(audio)
        if clash := labels.problem(row.speaker, row.session):
            audio.refuse(clash)
        try:
            key, attributes = _listen(audio, row, files), row.attributes
        except Refusal as refusal:
            audio.refuse(str(refusal))
            continue
        if key in present:
            _compare(audio, draft, row, present[key], files.get(row.annotation_path))
            attributes = corrections.corrected(draft, row, present[key])["attributes"]
        if audio.status != "problem":
            labelled[key] = row.speaker, attributes
            holders[key].append(audio)
    for group in holders.values():
        _refuse_duplicates(group)
    faults = sex_faults(labelled.values())
    for audio in judged:
        if audio.speaker in faults and audio.status in ("ready", "changed"):
            audio.refuse(faults[audio.speaker])
    _refuse_withdrawn(db, {key: own[0] for key, own in holders.items() if own[0].status == "ready"})
    kept = (
        _Audio(r.id, r.name, r.speaker, r.session, fingerprint_of(r), r.duration_s)
        for r in present.values()
    )
    _flag_copies([*kept, *(audio for audio in judged if audio.status == "ready")])
    _store(db, draft, judged)
    draft.checked_revision = revision


def _recordings(db: Session, *which: ColumnElement[bool]) -> Sequence[Any]:
    marks = RecordingFingerprint
    own = (marks.recording_id == Recording.id) & (marks.version == fingerprint.VERSION)
    query = select(Recording.__table__, *COLUMNS).outerjoin(marks, own).where(*which)
    return db.execute(query.order_by(Recording.name)).all()


def _compare(
    audio: _Audio, draft: PopulationImport, row: Any, stored: Any, annotation: Any
) -> None:
    """With the recording that has the same audio already."""
    if audio.status == "problem":
        return
    name, tokens = stored.name, annotation and annotation.tokens_sha256
    marks = regions_of_row(row, annotation, None), tokens
    if audio.sitting != (stored.speaker, stored.session):
        theirs = _Audio(stored.id, name, stored.speaker, stored.session)
        audio.refuse(f"The same audio as {theirs.described}. If that is wrong, correct it there.")
    elif any(marks) and marks != (stored.regions, stored.tokens_sha256):
        audio.refuse(f"Already imported as {name}, with other marks. Remove that recording first.")
    elif changes := corrections.differences(draft, row, stored):
        audio.status, audio.originals = "changed", [str(stored.id)]
        audio.messages = [f"Changes {name}: {'; '.join(changes)}."]
    else:
        audio.status, audio.messages = "present", [f"Already imported as {name}."]


def _refuse_withdrawn(db: Session, new: dict[tuple[str, int], _Audio]) -> None:
    """From whichever population, and however the audio has been saved since."""
    withdrawn, audios = _recordings(db, Recording.state == "withdrawn"), list(new.values())
    again = {
        audios[one].row: (audios[one], withdrawn[other])
        for other, one in copies_among(
            [fingerprint_of(each) for each in withdrawn], [each.fingerprint for each in audios]
        )
    }
    for each in withdrawn:
        if audio := new.get((each.erased_sha256, each.channel)):
            again[audio.row] = audio, each
    for audio, each in again.values():
        population = find(db, Population, each.population_id).name
        audio.refuse(f'This audio was withdrawn from {population}, with speaker "{each.speaker}".')


def _listen(audio: _Audio, row: Any, files: dict[str, Any]) -> tuple[str, int]:
    file, annotation = files[row.path], files.get(row.annotation_path)
    if refusals := [each.refusal for each in (file, annotation) if each and each.refusal]:
        raise Refusal(" ".join(dict.fromkeys(refusals)))
    inspection, channel = file.findings, channel_of(row, file)
    if inspection["quality"][channel - 1]["net_speech_s"] < MIN_SPEECH_S:
        where = f"Channel {channel} of {file.path}" if inspection["channels"] > 1 else file.path
        raise Refusal(f"{where} holds no speech.")
    if annotation and annotation.role != "annotation":
        raise Refusal(f"{annotation.path} is named both as a recording and as an annotation.")
    if annotation and annotation.findings["end_s"] > inspection["duration_s"] + _OVERHANG_S:
        raise Refusal(
            f"{file.path} is {inspection['duration_s']:.1f} s long, but {annotation.path} runs to "
            f"{annotation.findings['end_s']:.1f} s. Check that they belong together."
        )
    regions = regions_of_row(row, annotation, None if inspection["only_channel"] else channel)
    require_within(file.path, inspection["duration_s"], regions[-1][1] if regions else 0)
    audio.messages += [
        *inspection["warnings"],
        *(annotation.findings.get("notes", ()) if annotation else ()),
    ]
    audio.fingerprint = fingerprint_in(file, channel)
    audio.duration_s = inspection["duration_s"]
    return file.sha256, channel


def _refuse_duplicates(group: Sequence[_Audio]) -> None:
    """Keep the first, unless the rows disagree about the speaker: then none can be trusted."""
    first, *others = group
    for other in others:
        other.refuse(f"The same audio as {first.described}. Keep one of them.")
    if rival := next((other for other in others if other.speaker != first.speaker), None):
        first.refuse(f"The same audio as {rival.described}. Keep the one whose speaker is right.")


def _flag_copies(audios: Sequence[_Audio]) -> None:
    """Of a pair, the suspect is the new one, or else the shorter, or else the later."""
    for i, j in fingerprint.find_copies([audio.fingerprint for audio in audios]):
        original, copy = audios[i], audios[j]
        if copy.row is None:
            continue
        if original.row is not None and original.duration_s < copy.duration_s - _OVERHANG_S:
            original, copy = copy, original
        copy.originals.append(str(original.id))
        if copy.sitting != original.sitting:
            copy.status = "flagged"
            if len(copy.messages) < _COPIES_NAMED:
                copy.messages.append(f"Seems to be a copy of {original.described}.")


def _store(db: Session, draft: PopulationImport, judged: Sequence[_Audio]) -> None:
    if judged:
        db.connection().execute(
            update(ImportRow).filter_by(import_id=draft.id, row=bindparam("number")),
            [
                {
                    "number": a.row,
                    "status": a.status,
                    "messages": a.messages,
                    "originals": a.originals,
                }
                for a in judged
            ],
        )
