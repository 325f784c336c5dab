"""Finding again, for listening, the population recordings that scored like the suspect."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import OWNER_KIND
from voicecase.app.analyses.tables import Analysis
from voicecase.app.populations.selections import selections_of
from voicecase.app.populations.tables import PopulationRecording, SelectionMember
from voicecase.pipeline.results import Lookalike


def lookalikes_of(
    db: Session, analysis: Analysis
) -> list[tuple[Lookalike, PopulationRecording | None]]:
    """Each with its recording, unless that has been erased since."""
    selection_ids = selections_of(db, OWNER_KIND, analysis.id).values()
    selected = (
        select(PopulationRecording)
        .join(SelectionMember, SelectionMember.recording_id == PopulationRecording.id)
        .where(SelectionMember.selection_id.in_(selection_ids))
    )
    name, sha256 = PopulationRecording.name, PopulationRecording.sha256
    return [
        (each, db.scalar(selected.where(name == each.name, sha256 == each.sha256).limit(1)))
        for each in map(Lookalike.model_validate, analysis.lookalikes)
    ]
