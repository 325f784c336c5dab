"""Checking an import, and making its rows recordings of the population, all in one commit."""

from itertools import count
from typing import Any
from uuid import UUID

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import find, lock
from voicecase.app.core.errors import Conflict
from voicecase.app.jobs import service as jobs
from voicecase.app.populations.attributes import Spellings, index_attributes
from voicecase.app.populations.imports import corrections, sources
from voicecase.app.populations.imports.judging import channel_of, files_by_path, regions_of_row
from voicecase.app.populations.imports.measuring import fingerprint_in
from voicecase.app.populations.imports.preview import next_step
from voicecase.app.populations.imports.schemas import ImportAdmission, ImportResult
from voicecase.app.populations.labels import require_one_sex
from voicecase.app.populations.tables import (
    ImportFile,
    ImportRow,
    Population,
    PopulationImport,
    PopulationRecording,
    RecordingCopy,
    RecordingFingerprint,
)
from voicecase.engine.audio import fingerprint
from voicecase.engine.errors import Refusal

_CORRECTIONS_LISTED = 1000
_NOT_YET = {
    "describe": "Describe the recordings first, with a manifest or a pattern.",
    "upload": "Some files have not been uploaded yet. Drop the folder again to send them.",
    "check": "The recordings must be checked first, and again after any change to the population.",
    "checking": "The recordings are being checked. Wait for that, or cancel it.",
}


def start_check(db: Session, user: User, draft: PopulationImport) -> None:
    sources.changing_import(db, draft)
    if (step := next_step(db, draft)) != "check":
        raise Conflict(_NOT_YET[step])
    # A file may have been refused for a passing reason, such as its permissions.
    refused = (
        update(ImportFile).filter_by(import_id=draft.id).where(ImportFile.refusal.is_not(None))
    )
    db.connection().execute(refused.values(checked_as=None))
    draft.job_id = jobs.submit(
        db,
        user,
        "populations.check",
        {"import_id": str(draft.id)},
        title=f"Checking files for {find(db, Population, draft.population_id).name}",
        link=f"/populations/{draft.population_id}/import",
    ).id


def admit(
    db: Session, user: User | None, draft: PopulationImport, choice: ImportAdmission
) -> ImportResult:
    population = lock(db, find(db, Population, draft.population_id))
    if (step := next_step(db, lock(db, draft))) != "admit":
        raise Conflict(_NOT_YET[step])
    every = select(ImportRow.__table__).filter_by(import_id=draft.id).order_by(ImportRow.row)
    rows = db.execute(every).all()
    problems = sum(row.status == "problem" for row in rows)
    if problems != choice.leave_out:
        raise Refusal(
            f"Rows with problems: {problems}. Correct them, or agree to leave that many out."
        )
    changed = [row for row in rows if row.status == "changed"]
    if changed and choice.corrections is None:
        raise Refusal(
            f"Rows that change recordings which the population has: {len(changed)}. Choose to "
            "apply those corrections, or to ignore them."
        )
    changed = changed if choice.corrections == "apply" else []
    rows = [row for row in rows if row.status in ("ready", "flagged")]
    if not rows and not changed:
        raise Refusal("No row can be imported. Correct the manifest, or discard this import.")
    corrections.apply(db, draft, changed)
    if rows:
        _add_recordings(db, draft, rows)
    require_one_sex(db, population.id, {row.speaker for row in (*rows, *changed)})
    population.revision += 1
    result = ImportResult(
        recordings=len(rows),
        flagged=sum(row.status == "flagged" for row in rows),
        corrected=len(changed),
        left_out=problems,
    )
    audit.record(
        db,
        user,
        "population.imported",
        population.id,
        name=f"{draft.source_name or draft.root}, into {population.name}",
        manifest=draft.manifest_sha256,
        corrected_files=[row.file for row in changed[:_CORRECTIONS_LISTED]],
        **dict(result),
    )
    sources.end(db, draft)
    return result


def _add_recordings(db: Session, draft: PopulationImport, rows: list[Any]) -> None:
    files, spellings = files_by_path(db, draft.id), Spellings(db, draft.population_id)
    names = set(
        db.scalars(select(PopulationRecording.name).filter_by(population_id=draft.population_id))
    )
    recordings, fingerprints = [], []
    for row in rows:
        file, annotation = files[row.path], files.get(row.annotation_path)
        inspection, channel = file.findings, channel_of(row, file)
        quality, attributes = inspection["quality"][channel - 1], spellings.applied(row.attributes)
        name = row.file if inspection["only_channel"] else f"{row.file} (channel {channel})"
        recordings.append(
            {
                "id": row.recording_id,
                "population_id": draft.population_id,
                "name": _unused_name(name, names),
                "speaker": row.speaker,
                "session": row.session,
                "condition": row.condition,
                "style": attributes.get("style", ""),
                "attributes": attributes,
                "sha256": file.sha256,
                "channel": channel,
                "regions": regions_of_row(row, annotation, None),
                "tokens_sha256": annotation and annotation.tokens_sha256,
                "token_count": annotation.findings["tokens"] if annotation else 0,
                "duration_s": inspection["duration_s"],
                "net_speech_s": quality["net_speech_s"],
                "snr_db": quality["snr_db"],
                "codec": inspection["codec"],
                "quality": quality,
                "warnings": inspection["warnings"],
            }
        )
        peaks, contours = fingerprint_in(file, channel).to_bytes()
        marks = {"version": fingerprint.VERSION, "peaks": peaks, "contours": contours or None}
        fingerprints.append({"recording_id": row.recording_id, **marks})
    copies = [
        {"copy_id": row.recording_id, "original_id": UUID(original)}
        for row in rows
        for original in row.originals
    ]
    db.connection().execute(insert(PopulationRecording), recordings)
    db.connection().execute(insert(RecordingFingerprint), fingerprints)
    if copies:
        db.connection().execute(insert(RecordingCopy), copies)
    index_attributes(
        db, draft.population_id, {each["id"]: each["attributes"] for each in recordings}
    )


def _unused_name(name: str, taken: set[str]) -> str:
    """Trials tell recordings apart by name, and two imports may both bring a 1.wav."""
    if name in taken:
        name = next(other for number in count(2) if (other := f"{name} ({number})") not in taken)
    taken.add(name)
    return name
