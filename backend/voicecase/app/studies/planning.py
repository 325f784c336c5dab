"""From a filled-in plan to the pipeline's study."""

from typing import Any

from sqlalchemy.orm import Session

from voicecase.app.conditions.service import chosen_condition
from voicecase.app.core.site import Site
from voicecase.app.networks.service import systems_for
from voicecase.app.populations.selections import select_recordings
from voicecase.app.studies.schemas import StudyOutlook, StudyPlan, StudySides
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.registry import SystemSettings
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.studies.run import preview
from voicecase.pipeline.studies.settings import (
    Source,
    Sources,
    Study,
    StudySettings,
    parse_settings,
)
from voicecase.pipeline.studies.speakers import split_population


def study_of(db: Session, site: Site, plan: StudyPlan) -> Study:
    """Without tokens or assets, so it serves for counting and freezing only."""
    recordings = select_recordings(db, site, plan.population_id, plan.filter)
    if not recordings:
        raise Refusal("No recording passes the filter. Loosen it.")
    settings = _settings(db, plan)
    study = Study(settings, *split_population(recordings, settings))
    return study.paired(plan.match)


def outlook(db: Session, site: Site, plan: StudyPlan) -> StudyOutlook:
    try:
        study = study_of(db, site, plan)
    except Refusal as refusal:
        return StudyOutlook(refusal=str(refusal))
    return StudyOutlook(match=list(study.settings.match), **dict(preview(study)))


def _settings(db: Session, plan: StudyPlan) -> StudySettings:
    seconds = zip(SIDES, (plan.questioned_s, plan.known_s), strict=True)
    settings: dict[str, Any] = {
        "kind": plan.kind,
        "systems": [SystemSettings.of(system) for system in systems_for(db, plan.systems)[0]],
        "attribute": plan.attribute,
        "case": _sources(db, plan.case),
        "seconds": {side: limit for side, limit in seconds if limit},
    }
    if plan.kind == "mismatch":
        settings |= {"other": _sources(db, plan.other), "grid": plan.grid, "seeds": plan.seeds}
    elif plan.kind == "enough-data":
        own = {"training_speakers", "calibration_speakers", "speech", "draws", "seeds"}
        settings |= plan.model_dump(include=own)
    return parse_settings(settings)


def _sources(db: Session, sides: StudySides) -> Sources:
    questioned, known = (
        Source(
            value=side.value or "",
            condition=chosen_condition(db, side.condition_id) if side.condition_id else None,
        )
        for side in (sides.questioned, sides.known)
    )
    return Sources(questioned=questioned, known=known)
