"""The stored fingerprints of population recordings."""

from contextlib import suppress
from typing import Any

from sqlalchemy import select, update

from voicecase.app.jobs.attempt import Attempt
from voicecase.app.populations.tables import PopulationRecording, RecordingFingerprint
from voicecase.engine.audio.fingerprint import Fingerprint
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.speech.exhibits import exhibit_fingerprint

COLUMNS = RecordingFingerprint.peaks, RecordingFingerprint.contours


def fingerprint_of(row: Any) -> Fingerprint:
    """From a row with `COLUMNS`."""
    return Fingerprint.from_bytes(row.peaks or b"", row.contours or b"")


def add_contours(job: Attempt, population_id: object) -> None:
    """To the recordings that were imported without them."""

    def add(row: Any) -> None:
        with suppress(Refusal):  # a damaged file, which `verify` names
            recording = Recording(
                row.name, job.site.files.path(row.sha256), row.sha256, row.channel
            )
            contours = exhibit_fingerprint(recording).contours.tobytes()
            stays = select(PopulationRecording.id).filter_by(id=row.id, state="active")
            own = update(RecordingFingerprint).where(RecordingFingerprint.recording_id.in_(stays))
            with job.transaction() as db:
                db.connection().execute(own.values(contours=contours))

    stored = PopulationRecording
    lacking = (
        select(stored.id, stored.name, stored.sha256, stored.channel)
        .filter_by(population_id=population_id, state="active")
        .join(RecordingFingerprint, RecordingFingerprint.recording_id == stored.id)
        .filter_by(contours=None)
    )
    with job.site.transaction() as db:
        rows = db.execute(lacking).all()
    list(Run(job.threads, job.progress).map(add, rows, "Fingerprinting the population"))
