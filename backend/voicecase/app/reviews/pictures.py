"""The pictures in a practitioner's own sections."""

from collections.abc import Sequence
from typing import IO

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import require_open
from voicecase.app.cases.tables import Case
from voicecase.app.core.database import lock
from voicecase.app.core.errors import NotFound
from voicecase.app.core.site import Site
from voicecase.app.laboratory.pictures import PICTURE_SIZE, plain_png
from voicecase.app.reviews.schemas import PicturePart, SectionText
from voicecase.app.reviews.tables import ReportPicture
from voicecase.engine.errors import Refusal
from voicecase.reports.document import Picture
from voicecase.reports.own_text import OwnSection

MAX_PICTURES = 200
MAX_IN_A_REPORT = 60


def pictures_of(db: Session, case: Case) -> dict[str, ReportPicture]:
    return {p.sha256: p for p in db.scalars(select(ReportPicture).filter_by(case_id=case.id))}


def get_picture(db: Session, case: Case, sha256: str) -> ReportPicture:
    if found := db.scalar(select(ReportPicture).filter_by(case_id=case.id, sha256=sha256)):
        return found
    raise NotFound("This case has no such picture. Add it again.")


def add_picture(db: Session, site: Site, user: User, case: Case, file: IO[bytes]) -> str:
    """Gives its SHA-256."""
    png, (width_px, height_px) = plain_png(file, PICTURE_SIZE)
    sha256 = site.files.put(db, png).sha256
    require_open(lock(db, case))
    if sha256 not in (held := pictures_of(db, case)):
        if len(held) >= MAX_PICTURES:
            raise Refusal(f"A case can hold {MAX_PICTURES} pictures for its reports.")
        db.add(
            ReportPicture(case_id=case.id, sha256=sha256, width_px=width_px, height_px=height_px)
        )
        audit.record(db, user, "picture.added", sha256, case.id)
    return sha256


def stored_sections(
    db: Session, case: Case, given: Sequence[SectionText]
) -> tuple[OwnSection, ...]:
    def part(own: str | PicturePart) -> str | Picture:
        if isinstance(own, str):
            return own
        found = get_picture(db, case, own.sha256)
        return Picture(**dict(own), width_px=found.width_px, height_px=found.height_px)

    if sum(isinstance(own, PicturePart) for each in given for own in each.parts) > MAX_IN_A_REPORT:
        raise Refusal(f"A report can have {MAX_IN_A_REPORT} pictures.")
    return tuple(
        OwnSection(title=s.title, parts=tuple(map(part, s.parts)), appendix=s.appendix)
        for s in given
    )


def given_sections(stored: Sequence[OwnSection]) -> list[SectionText]:
    return [
        SectionText(
            title=each.title,
            parts=[
                p if isinstance(p, str) else PicturePart(sha256=p.sha256, caption=p.caption)
                for p in each.parts
            ],
            appendix=each.appendix,
        )
        for each in stored
    ]
