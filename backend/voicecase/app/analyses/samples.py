"""Hearing what an analysis compares, and the conditions that it was validated under."""

import io

from sqlalchemy.orm import Session

from voicecase.app.analyses.tables import ValidationUse
from voicecase.app.core.errors import Conflict
from voicecase.app.core.site import Site
from voicecase.app.validations.setups import aimed, design_of, withdrawn_speakers
from voicecase.engine.audio.waveform import Waveform
from voicecase.formats.audio import read_audio, write_wav
from voicecase.pipeline.recording import Side, Snapshot
from voicecase.pipeline.workspace import Workspace

MOST_HEARD_S = 300


def validation_sample(
    db: Session, site: Site, use: ValidationUse, side: Side, number: int
) -> bytes:
    """As a WAV file."""
    from voicecase.pipeline.speech.listening import tested_sample  # slow to import

    validation = use.validation
    if withdrawn_speakers(db, validation.setup):
        raise Conflict("A speaker has since been withdrawn, so these samples cannot be made again.")
    design = aimed(
        design_of(db, validation.setup, verify=False), validation.aim, site.files.location
    )
    return _wav(tested_sample(design, side, number, Workspace(site.cache_folder)))


def marked_speech(site: Site, marking: Snapshot) -> bytes:
    """The start of what is marked and nothing else, end to end, as a WAV file."""
    path = site.files.path(marking.sha256)
    return _wav(
        read_audio(
            path,
            channel=marking.channel,
            regions=marking.regions,
            name=marking.name,
            max_rate_hz=16000,
            max_duration_s=MOST_HEARD_S,
        )
    )


def _wav(waveform: Waveform) -> bytes:
    write_wav(file := io.BytesIO(), waveform)
    return file.getvalue()
