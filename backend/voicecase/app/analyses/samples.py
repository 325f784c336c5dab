"""Hearing what an analysis compares, and the conditions that it was validated under."""

from sqlalchemy.orm import Session

from voicecase.app.analyses.tables import ValidationUse
from voicecase.app.core.errors import Conflict
from voicecase.app.core.site import Site
from voicecase.app.exhibits.hearing import as_wav
from voicecase.app.validations.setups import aimed, design_of, withdrawn_speakers
from voicecase.pipeline.recording import Side
from voicecase.pipeline.workspace import Workspace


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
    return as_wav(tested_sample(design, side, number, Workspace(site.cache_folder)))
