"""What the audio says about each row: unreadable, silent, a duplicate, or a copy of another."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session

from voicecase.app.database import find
from voicecase.app.populations.imports.measuring import unpack
from voicecase.app.populations.imports.schemas import RowStatus
from voicecase.app.populations.labels import Labels
from voicecase.app.populations.tables import (
    ImportFile,
    ImportRow,
    Population,
    PopulationImport,
    RecordingFingerprint,
)
from voicecase.app.populations.tables import PopulationRecording as Recording
from voicecase.engine.arrays import Ints
from voicecase.engine.audio import fingerprint
from voicecase.engine.errors import Refusal
from voicecase.formats.audio.reading import require_channel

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
    peaks: Ints
    duration_s: float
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
    survey = file.findings
    channel = row.channel or survey["only_channel"]
    if channel is None:
        raise Refusal(
            f"{file.path} has {survey['channels']} channels that differ, and channels are never "
            "mixed. Give the speaker's channel (1 is left) in a column named channel."
        )
    require_channel(file.path, survey["channels"], channel)
    return channel


def files_by_path(db: Session, import_id: UUID) -> dict[str, Any]:
    files = select(ImportFile.__table__).filter_by(import_id=import_id)
    return {file.path: file for file in db.execute(files.where(ImportFile.role.is_not(None)))}


def judge(db: Session, draft: PopulationImport) -> None:
    revision = find(db, Population, draft.population_id).revision
    files, labels = files_by_path(db, draft.id), Labels(db, draft.population_id)
    rows = select(ImportRow.__table__).filter_by(import_id=draft.id).order_by(ImportRow.row)
    present, erased = _population_audio(db, draft.population_id)
    judged = []
    holders: dict[tuple[str, int], list[_Audio]] = defaultdict(list)
    for row in db.execute(rows).all():
        if row.manifest_problems:
            continue
        audio = _Audio(
            row.recording_id, row.file, row.speaker, row.session, unpack(b""), 0, row.row
        )
        judged.append(audio)
        if clash := labels.problem(row.speaker, row.session):
            audio.refuse(clash)
        try:
            key = _listen(audio, row, files)
        except Refusal as refusal:
            audio.refuse(str(refusal))
            continue
        if key in erased:
            audio.refuse("This audio was withdrawn from the population.")
        elif key in present and present[key].sitting != audio.sitting:
            audio.refuse(f"The same audio as {present[key].described}.")
        elif key in present:
            audio.status, audio.messages = "present", [f"Already imported as {present[key].name}."]
        else:
            holders[key].append(audio)
    for group in holders.values():
        _refuse_duplicates(group)
    _flag_copies([*present.values(), *(audio for audio in judged if audio.status == "ready")])
    _store(db, draft, judged)
    draft.checked_revision = revision


def _population_audio(
    db: Session, population_id: UUID
) -> tuple[dict[tuple[str, int], _Audio], set[tuple[str, int]]]:
    """The recordings in use and the withdrawn ones, by file and channel."""
    peaks = RecordingFingerprint
    said = Recording.id, Recording.name, Recording.speaker, Recording.session
    query = (
        select(*said, Recording.duration_s, Recording.channel, Recording.state, peaks.peaks)
        .add_columns(func.coalesce(Recording.sha256, Recording.erased_sha256).label("sha256"))
        .outerjoin(
            peaks, (peaks.recording_id == Recording.id) & (peaks.version == fingerprint.VERSION)
        )
        .where(Recording.population_id == population_id)
        .order_by(Recording.name)
    )
    rows = db.execute(query).all()
    present = {
        (r.sha256, r.channel): _Audio(
            r.id, r.name, r.speaker, r.session, unpack(r.peaks or b""), r.duration_s
        )
        for r in rows
        if r.state == "active"
    }
    return present, {(row.sha256, row.channel) for row in rows if row.state == "withdrawn"}


def _listen(audio: _Audio, row: Any, files: dict[str, Any]) -> tuple[str, int]:
    file, annotation = files[row.path], files.get(row.annotation_path)
    if refusals := [each.refusal for each in (file, annotation) if each and each.refusal]:
        raise Refusal(" ".join(dict.fromkeys(refusals)))
    survey, channel = file.findings, channel_of(row, file)
    if survey["quality"][channel - 1]["net_speech_s"] < MIN_SPEECH_S:
        where = f"Channel {channel} of {file.path}" if survey["channels"] > 1 else file.path
        raise Refusal(f"{where} holds no speech.")
    if annotation and annotation.role != "annotation":
        raise Refusal(f"{annotation.path} is named both as a recording and as an annotation.")
    if annotation and annotation.findings["end_s"] > survey["duration_s"] + _OVERHANG_S:
        raise Refusal(
            f"{file.path} is {survey['duration_s']:.1f} s long, but {annotation.path} runs to "
            f"{annotation.findings['end_s']:.1f} s. Check that they belong together."
        )
    audio.messages += survey["warnings"]
    audio.peaks = unpack(base64.b64decode(file.fingerprints[channel - 1]))
    audio.duration_s = survey["duration_s"]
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
    for i, j in fingerprint.find_copies([audio.peaks for audio in audios]):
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
