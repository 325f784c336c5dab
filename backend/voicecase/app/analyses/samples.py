"""Hearing the conditions that an analysis was validated under."""

import io

from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import OWNER_KIND, design_of
from voicecase.app.analyses.service import validation_of
from voicecase.app.analyses.tables import Analysis
from voicecase.app.core.errors import Conflict
from voicecase.app.core.site import Site
from voicecase.app.populations.selections import withdrawn_count
from voicecase.formats.audio import write_wav
from voicecase.pipeline.recording import Side
from voicecase.pipeline.workspace import Workspace


def validation_sample(
    db: Session, site: Site, analysis: Analysis, side: Side, number: int
) -> bytes:
    """As a WAV file."""
    from voicecase.pipeline.speech.listening import tested_sample  # slow to import

    validation_of(analysis)  # or a conflict
    if withdrawn_count(db, OWNER_KIND, analysis.id):
        raise Conflict("A speaker has since been withdrawn, so these samples cannot be made again.")
    design, file = design_of(db, analysis, verify=False), io.BytesIO()
    write_wav(file, tested_sample(design, side, number, Workspace(site.cache_folder)))
    return file.getvalue()
