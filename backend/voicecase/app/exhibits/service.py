"""Exhibits: taking them in, and describing them."""

import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path, PureWindowsPath
from typing import IO
from uuid import UUID, uuid4

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.cases.tables import Case, Speaker
from voicecase.app.core.database import lock
from voicecase.app.core.errors import NotFound
from voicecase.app.core.site import Site
from voicecase.app.core.tables import now
from voicecase.app.exhibits import markings, speakers
from voicecase.app.exhibits.schemas import ExhibitDetails, ExhibitOut, MarkedSpeaker
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.jobs import service as jobs
from voicecase.engine.errors import Refusal

MAX_EXHIBITS = 1000
_MAX_NAME_LENGTH = 255


def exhibits_of(db: Session, case_id: UUID) -> list[Exhibit]:
    query = select(Exhibit).where(Exhibit.case_id == case_id)
    return list(db.scalars(query.order_by(Exhibit.created_at, Exhibit.id)))


def get_exhibit(db: Session, case: Case, exhibit_id: UUID) -> Exhibit:
    exhibit = db.get(Exhibit, exhibit_id)
    if exhibit is None or exhibit.case_id != case.id:
        raise NotFound("This case has no such exhibit.")
    return exhibit


def add_exhibit(
    db: Session,
    site: Site,
    user: User,
    case: Case,
    source: bytes | Path | IO[bytes],
    name: str,
    details: ExhibitDetails,
    speaker: Speaker | None = None,
) -> Exhibit:
    """Store the file as it came, and have a worker read it."""
    _require_past(details)
    count = db.scalar(select(func.count()).where(Exhibit.case_id == case.id)) or 0
    if count >= MAX_EXHIBITS:
        raise Refusal(f"A case can hold {MAX_EXHIBITS:,} exhibits. Open another for the rest.")
    stored = site.files.put(db, source)
    own_id = uuid4()
    speaker = speaker or speakers.default_speaker(db, user, case, details.side, plain_name(name))
    speakers.require_no_control(speaker)
    if speaker.side != details.side:
        raise Refusal(f"{speaker.name} is a {speaker.side} speaker, not a {details.side} one.")
    exhibit = Exhibit(
        id=own_id,
        markings=[Marking(id=own_id, speaker=speaker)],
        case_id=case.id,
        name=plain_name(name),
        namesake=_next_namesake(db, case, plain_name(name)),
        sha256=stored.sha256,
        size_bytes=stored.size_bytes,
        uploaded_by_id=user.id,
        **details.model_dump(exclude={"side"}),
    )
    db.add(exhibit)
    db.flush()
    exhibit.job_id = jobs.submit(
        db,
        user,
        "exhibits.read",
        {"exhibit_id": str(exhibit.id)},
        title="Reading an exhibit",
        case_id=case.id,
        link=f"/cases/{case.id}/exhibits",
    ).id
    markings.record(db, user, "exhibit.uploaded", exhibit, sha256=exhibit.sha256)
    return exhibit


def _next_namesake(db: Session, case: Case, name: str) -> int:
    earlier = db.scalars(select(Exhibit).filter_by(case_id=lock(db, case).id, name=name)).all()
    for each in earlier:
        each.namesake = each.namesake or 1
    return max((each.namesake + 1 for each in earlier), default=0)


def edit_exhibit(db: Session, user: User, exhibit: Exhibit, details: ExhibitDetails) -> None:
    """All but its side, which is its first speaker's. A session that is not given stays."""
    _require_past(details)
    kept = {"side", "seen"} | ({"session"} - details.model_fields_set)
    if changed := audit.assign(lock(db, exhibit), **details.model_dump(exclude=kept)):
        markings.record(db, user, "exhibit.edited", exhibit, fields=", ".join(changed))


def erase_exhibits(db: Session, exhibits: Sequence[Exhibit]) -> list[str]:
    """Delete them with their markings, and give the hashes of their files."""
    for exhibit in exhibits:
        db.delete(exhibit)
    db.flush()
    return [exhibit.sha256 for exhibit in exhibits]


def describe(db: Session, exhibit: Exhibit) -> ExhibitOut:
    marked = {each.id: _describe_marking(db, each) for each in exhibit.markings}
    derived = {
        **marked[exhibit.id].model_dump(include={"marking_version", "marking", "not_ready"}),
        "uploaded_by": exhibit.uploaded_by.name,
        "speakers": list(marked.values()),
    }
    own = {name: getattr(exhibit, name) for name in ExhibitOut.model_fields.keys() - derived.keys()}
    return ExhibitOut.model_validate(own | derived)


def _describe_marking(db: Session, marking: Marking) -> MarkedSpeaker:
    version = markings.latest(db, marking)
    return MarkedSpeaker(
        id=marking.id,
        speaker_id=marking.speaker.id,
        speaker=marking.speaker.name,
        side=marking.speaker.side,
        control=marking.speaker.control,
        marking_version=marking.version,
        marking=markings.summarise(version) if version else None,
        not_ready=markings.not_ready(marking, version),
    )


def markings_of(db: Session, case_id: UUID) -> dict[UUID, Marking]:
    """All of a case's, in the order of their exhibits' upload."""
    return {each.id: each for exhibit in exhibits_of(db, case_id) for each in exhibit.markings}


def plain_name(name: str) -> str:
    """A file's name without its folders, or characters that would disguise or break it."""
    hidden = {"Cc", "Cs"}
    shown = "".join(
        letter
        for letter in PureWindowsPath(name[-4096:]).name
        if unicodedata.category(letter) not in hidden and not "\u202a" <= letter <= "\u202e"
    )
    return shown.strip()[-_MAX_NAME_LENGTH:] or "Unnamed recording"


def _require_past(details: ExhibitDetails) -> None:
    # It is already tomorrow in some time zones.
    if details.recorded_on and details.recorded_on > now().date() + timedelta(days=1):
        raise Refusal(f"The date of recording, {details.recorded_on}, is in the future.")
