"""Catches an exhibit that is in the population as another file: trimmed, spliced or re-encoded.

The validation would too, but the stored fingerprints show it before any work is done.
"""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.populations.fingerprints import COLUMNS, fingerprint_of
from voicecase.app.populations.tables import PopulationRecording, RecordingFingerprint
from voicecase.app.validations.setups import selected_recording_ids
from voicecase.app.validations.tables import Setup
from voicecase.engine.audio.fingerprint import VERSION, Fingerprint
from voicecase.pipeline.checks.exhibits import copy_refusal, population_copies
from voicecase.pipeline.recording import Recording

BATCH = 200


def require_no_copy(
    db: Session, setup: Setup, exhibits: Sequence[Recording], own: Sequence[Fingerprint]
) -> None:
    """`own` has the exhibits' fingerprints."""
    stored = (
        select(PopulationRecording.name, PopulationRecording.speaker, *COLUMNS)
        .join(RecordingFingerprint, RecordingFingerprint.recording_id == PopulationRecording.id)
        .where(PopulationRecording.id.in_(selected_recording_ids(db, setup)))
        .where(RecordingFingerprint.version == VERSION)
        .order_by(PopulationRecording.name)
    )
    with db.execute(stored.execution_options(yield_per=BATCH)) as rows:
        for batch in rows.partitions():
            for exhibit, place in population_copies(own, list(map(fingerprint_of, batch))).items():
                raise copy_refusal(exhibits[exhibit], batch[place].name, batch[place].speaker)
