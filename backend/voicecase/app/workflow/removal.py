"""Removing an exhibit or a marking, or moving it to the other side, unless work rests on it."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.tables import Analysis, AnalysisMarking
from voicecase.app.cases.tables import Case, Speaker
from voicecase.app.conditions.sounds import noise_cut_from
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict
from voicecase.app.exhibits import markings, speakers
from voicecase.app.exhibits.service import erase_exhibits
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.storage.erasing import erase_files


def remove_exhibit(db: Session, user: User, case: Case, exhibit: Exhibit) -> None:
    lock(db, case)
    for marking in lock(db, exhibit).markings:
        _require_unanalysed(db, marking)
    if reason := noise_cut_from(db, exhibit):
        raise Conflict(reason)
    markings.record(db, user, "exhibit.removed", exhibit, sha256=exhibit.sha256)
    first = exhibit.first.speaker
    erase_files(db, erase_exhibits(db, [exhibit]))
    speakers.forget_unnamed(db, case, first, exhibit)


def remove_marking(db: Session, user: User, marking: Marking) -> None:
    exhibit = lock(db, marking.exhibit)
    if marking.id == exhibit.id:
        raise Conflict(
            f"{exhibit.name} was uploaded for this speaker. Name another in their place."
        )
    _require_unanalysed(db, marking)
    markings.record(db, user, "marking.removed", exhibit)
    exhibit.markings.remove(marking)


def reassign(db: Session, user: User, case: Case, marking: Marking, speaker: Speaker) -> None:
    lock(db, case)
    side = marking.speaker.side
    if (speaker.side, speaker.control) != (side, marking.speaker.control) and _has_served(
        db, marking
    ):
        raise Conflict(f"{marking.title} has been used as {side}, so its side is fixed.")
    speakers.assign_marking(db, user, case, marking, speaker)


def _is_analysed(db: Session, marking: Marking) -> bool:
    used = select(AnalysisMarking.id).where(AnalysisMarking.marking_id == marking.id)
    return db.scalar(used.limit(1)) is not None


def _has_served(db: Session, marking: Marking) -> bool:
    """An analysis that stopped before it had any result fixes nothing."""
    using = select(Analysis).join(Analysis.markings).filter_by(marking_id=marking.id)
    return any(each.status != "failed" or each.has_results for each in db.scalars(using))


def _require_unanalysed(db: Session, marking: Marking) -> None:
    if _is_analysed(db, marking):
        raise Conflict(
            f"{marking.title} has been analysed, and every analysis is kept, so it stays."
        )
