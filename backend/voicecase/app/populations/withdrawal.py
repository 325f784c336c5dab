"""Withdrawing a speaker: their audio is erased, and results that used it stay as they are."""

from collections.abc import Callable
from typing import TypeAlias
from uuid import UUID

from sqlalchemy import ColumnElement, and_, delete, func, select, update
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.core.errors import NotFound
from voicecase.app.populations.erasure import erase
from voicecase.app.populations.schemas import (
    SpeakerFootprint,
    Use,
    WithdrawalOut,
    WithdrawalRequest,
)
from voicecase.app.populations.service import changing, record
from voicecase.app.populations.tables import (
    Population,
    RecordingAttribute,
    RecordingCopy,
    RecordingFingerprint,
    Selection,
    SelectionMember,
    Withdrawal,
)
from voicecase.app.populations.tables import PopulationRecording as Recording
from voicecase.app.storage.erasing import scrub_database
from voicecase.app.storage.file_references import referenced_files

DescribeUse: TypeAlias = Callable[[str, UUID], Use]
"""Names the owner of a selection, by its kind and id."""


def withdraw(
    db: Session, user: User, population_id: UUID, request: WithdrawalRequest
) -> Withdrawal:
    changing(db, population_id)
    theirs = _with_copies(_spoken_by(population_id, request.speaker))
    stored = select(Recording.sha256, Recording.tokens_sha256).where(theirs)
    files = db.execute(stored.where(Recording.state != "withdrawn")).all()
    if not files:
        raise NotFound(f'This population has no recordings of a speaker "{request.speaker}".')
    ids = select(Recording.id).where(theirs)
    db.execute(delete(RecordingAttribute).where(RecordingAttribute.recording_id.in_(ids)))
    # The peaks stay, to know the audio if it comes again. No word can be made out from them.
    marks = update(RecordingFingerprint).where(RecordingFingerprint.recording_id.in_(ids))
    db.connection().execute(marks.values(contours=None))
    db.execute(
        update(SelectionMember).where(SelectionMember.recording_id.in_(ids)).values(attributes={})
    )
    db.execute(
        update(Recording)
        .where(theirs, Recording.state != "withdrawn")
        .values(state="withdrawn", erased_sha256=Recording.sha256, sha256=None, tokens_sha256=None)
        .values(attributes={}, style="", regions=None, quality=None, snr_db=None, warnings=[])
        .execution_options(synchronize_session=False)
    )
    withdrawal = Withdrawal(population_id=population_id, by=user, **request.model_dump())
    db.add(withdrawal)
    db.flush()
    erase(db, (sha256 for row in files for sha256 in row), all_measurements=True)
    # Any import that was checked before this may hold their audio.
    db.execute(update(Population).values(revision=Population.revision + 1))
    scrub_database(db)
    name = request.speaker
    record(db, user, "speaker.withdrawn", withdrawal.id, population_id, name, recordings=len(files))
    return withdrawal


def footprint(
    db: Session, population_id: UUID, speaker: str, describe: DescribeUse
) -> SpeakerFootprint:
    named = _spoken_by(population_id, speaker)
    theirs = _with_copies(named)
    copied = select(RecordingCopy.original_id).where(
        RecordingCopy.copy_id.in_(select(Recording.id).where(named).correlate(None))
    )
    names = select(Recording.name).where(~named).order_by(Recording.name)
    audio = select(func.coalesce(Recording.sha256, Recording.erased_sha256)).where(theirs)
    owners = (
        select(Selection.owner_kind, Selection.owner_id)
        .join(SelectionMember, SelectionMember.selection_id == Selection.id)
        .where(SelectionMember.recording_id.in_(select(Recording.id).where(theirs)))
        .group_by(Selection.owner_kind, Selection.owner_id)
        .order_by(func.min(Selection.created_at))
    )
    others = (
        select(Population.name)
        .join(Recording, Recording.population_id == Population.id)
        .where(Recording.sha256.in_(audio.correlate(None)), Population.id != population_id)
    )
    erased = db.scalars(select(Recording.erased_sha256).where(theirs))
    return SpeakerFootprint(
        speaker=speaker,
        recordings=db.scalar(select(func.count(Recording.id)).where(named)) or 0,
        copies=list(db.scalars(names.where(theirs))),
        originals=list(
            db.scalars(names.where(Recording.id.in_(copied), Recording.state != "withdrawn"))
        ),
        uses=[describe(kind, owner_id) for kind, owner_id in db.execute(owners).all()],
        files_kept=len(referenced_files(db, {sha256 for sha256 in erased if sha256})),
        other_populations=sorted(db.scalars(others.distinct())),
    )


def describe_withdrawal(
    db: Session, withdrawal: Withdrawal, describe: DescribeUse
) -> WithdrawalOut:
    return WithdrawalOut(
        **dict(footprint(db, withdrawal.population_id, withdrawal.speaker, describe)),
        id=withdrawal.id,
        at=withdrawal.created_at,
        by=withdrawal.by.name,
        reason=withdrawal.reason,
    )


def _spoken_by(population_id: UUID, speaker: str) -> ColumnElement[bool]:
    """Removed recordings count too: a selection may still hold their audio."""
    return and_(Recording.population_id == population_id, Recording.speaker == speaker)


def _with_copies(which: ColumnElement[bool]) -> ColumnElement[bool]:
    """Those recordings, their copies under whatever name, and the copies of those."""
    found = select(Recording.id).where(which).correlate(None).cte(recursive=True, nesting=True)
    found = found.union(
        select(RecordingCopy.copy_id).join(found, RecordingCopy.original_id == found.c.id)
    )
    return Recording.id.in_(select(found.c.id))
