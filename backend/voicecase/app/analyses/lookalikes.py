"""Finding again, for listening, the population recordings that scored like the suspect."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.analyses.tables import Analysis
from voicecase.app.populations.tables import PopulationRecording
from voicecase.app.validations.setups import selected_recording_ids
from voicecase.pipeline.results import Lookalike


def lookalikes_of(
    db: Session, analysis: Analysis
) -> list[tuple[Lookalike, PopulationRecording | None]]:
    """Each with its recording, unless that has been erased since."""
    ids = selected_recording_ids(db, analysis.setup)
    selected = select(PopulationRecording).where(PopulationRecording.id.in_(ids))
    name, sha256 = PopulationRecording.name, PopulationRecording.sha256
    return [
        (each, db.scalar(selected.where(name == each.name, sha256 == each.sha256).limit(1)))
        for each in analysis.lookalikes
    ]
