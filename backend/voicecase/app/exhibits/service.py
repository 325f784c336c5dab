"""Exhibits: taking them in, describing them, and handing them to the pipeline."""

import unicodedata
from collections.abc import Iterable, Sequence
from datetime import timedelta
from pathlib import Path, PureWindowsPath
from typing import IO
from uuid import UUID

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.cases.hooks import on_purge
from voicecase.app.cases.tables import Case
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.core.site import Site
from voicecase.app.core.tables import now
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.hooks import reason_to_keep
from voicecase.app.exhibits.schemas import ExhibitDetails, ExhibitOut, MarkingSummary
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.jobs import service as jobs
from voicecase.app.storage.erasing import erase_files
from voicecase.engine.errors import Refusal
from voicecase.pipeline.recording import Recording

MAX_EXHIBITS = 200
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
) -> Exhibit:
    """Store the file as it came, and have a worker read it."""
    _require_past(details)
    count = db.scalar(select(func.count()).where(Exhibit.case_id == case.id)) or 0
    if count >= MAX_EXHIBITS:
        raise Refusal(f"A case can hold {MAX_EXHIBITS} exhibits. Open another case for the rest.")
    stored = site.files.put(db, source)
    exhibit = Exhibit(
        case_id=case.id,
        name=plain_name(name),
        sha256=stored.sha256,
        size_bytes=stored.size_bytes,
        uploaded_by_id=user.id,
        **details.model_dump(),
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


def edit_exhibit(db: Session, user: User, exhibit: Exhibit, details: ExhibitDetails) -> None:
    _require_past(details)
    lock(db, exhibit)
    changed = {name: value for name, value in details if getattr(exhibit, name) != value}
    if "side" in changed and reason_to_keep(db, exhibit):
        raise Conflict(f"{exhibit.name} has been used as {exhibit.side}, so its side is fixed.")
    for name, value in changed.items():
        setattr(exhibit, name, value)
    if changed:
        markings.record(db, user, "exhibit.edited", exhibit, fields=", ".join(changed))


def remove_exhibit(db: Session, user: User, exhibit: Exhibit) -> None:
    lock(db, exhibit)
    if reason := reason_to_keep(db, exhibit):
        raise Conflict(reason)
    markings.record(db, user, "exhibit.removed", exhibit, sha256=exhibit.sha256)
    erase_files(db, _erase(db, [exhibit]))


@on_purge
def _purge(db: Session, case: Case) -> Iterable[str]:
    return _erase(db, exhibits_of(db, case.id))


def _erase(db: Session, exhibits: Sequence[Exhibit]) -> list[str]:
    for exhibit in exhibits:
        db.execute(delete(Marking).where(Marking.exhibit_id == exhibit.id))
        db.delete(exhibit)
    db.flush()
    return [exhibit.sha256 for exhibit in exhibits]


def describe(db: Session, exhibit: Exhibit) -> ExhibitOut:
    marked = exhibit.marking_version
    marking = markings.summarise(markings.get_marking(db, exhibit)) if marked else None
    derived = {
        "uploaded_by": exhibit.uploaded_by.name,
        "marking": marking,
        "not_ready": _not_ready(exhibit, marking),
    }
    own = {name: getattr(exhibit, name) for name in ExhibitOut.model_fields.keys() - derived.keys()}
    return ExhibitOut.model_validate(own | derived)


def recording_of(
    db: Session, site: Site, exhibit: Exhibit, version: int | None = None, *, checked: bool = True
) -> Recording:
    """The exhibit as a version of its marking has it, by default the latest.

    The file's hash is checked, unless the caller will compute nothing from it.
    """
    marking = markings.get_marking(db, exhibit, version) if exhibit.marking_version else None
    if reason := _not_ready(exhibit, markings.summarise(marking) if marking else None):
        raise Refusal(reason)
    assert marking is not None
    attributes = {
        "style": exhibit.style,
        "language": exhibit.language,
        "date": exhibit.recorded_on.isoformat() if exhibit.recorded_on else "",
    }
    return Recording(
        name=exhibit.name,
        path=(site.files.path if checked else site.files.location)(exhibit.sha256),
        sha256=exhibit.sha256,
        channel=marking.channel,
        regions=markings.as_segments(marking.speech),
        tokens=markings.tokens_of(marking),
        side=exhibit.side,
        attributes={name: value for name, value in attributes.items() if value},
    )


def plain_name(name: str) -> str:
    """A file's name without its folders, or characters that would disguise or break it."""
    hidden = {"Cc", "Cs"}
    shown = "".join(
        letter
        for letter in PureWindowsPath(name[-4096:]).name
        if unicodedata.category(letter) not in hidden and not "\u202a" <= letter <= "\u202e"
    )
    return shown.strip()[-_MAX_NAME_LENGTH:] or "Unnamed recording"


def _not_ready(exhibit: Exhibit, marking: MarkingSummary | None) -> str | None:
    try:
        inspection = markings.inspection_of(exhibit)
    except Refusal as refusal:
        return str(refusal)
    if not any(quality.net_speech_s for quality in inspection.quality):
        return markings.no_speech(exhibit)
    if marking is None:
        return f"The speaker of interest has not been marked in {exhibit.name}."
    if not marking.net_speech_s:
        return f"What is marked in {exhibit.name} holds no speech. Mark the speaker of interest."
    return None


def _require_past(details: ExhibitDetails) -> None:
    # It is already tomorrow in some time zones.
    if details.recorded_on and details.recorded_on > now().date() + timedelta(days=1):
        raise Refusal(f"The date of recording, {details.recorded_on}, is in the future.")
