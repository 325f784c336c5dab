"""Drafting a report."""

import secrets
from datetime import timedelta
from uuid import UUID

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.service import get_analysis
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import acts_as, require_open
from voicecase.app.cases.tables import Case
from voicecase.app.core.database import find, lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.core.tables import now
from voicecase.app.http.edits import fields_of, merged
from voicecase.app.laboratory import templates
from voicecase.app.laboratory.keys import current_key
from voicecase.app.reviews.contents import Contents
from voicecase.app.reviews.documents import digest_of
from voicecase.app.reviews.pictures import given_sections, pictures_of, stored_sections
from voicecase.app.reviews.schemas import ReportEdit, ReportText
from voicecase.app.reviews.tables import Remark, Report, ReportState
from voicecase.engine.errors import Refusal

MAX_VERSIONS = 100
ID_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that can be misread as another
NOT_NOW: dict[ReportState, str] = {
    "draft": "This report has not been sent for review.",
    "returned": "This report was returned to its practitioners.",
    "in_review": "This report is with its reviewer. To change it, withdraw it from review.",
    "issued": "This report was issued, and can never change. Write an amendment instead.",
    "discarded": "This amendment was discarded. Write another.",
}


def reports_of(db: Session, case: Case, *, discarded: bool = False) -> list[Report]:
    """Newest first, and then any that were discarded, if those are wanted."""
    query = select(Report).where(Report.case_id == case.id).order_by(Report.version.desc())
    every = sorted(db.scalars(query), key=lambda each: each.state == "discarded")
    return [each for each in every if discarded or each.state != "discarded"]


def get_report(db: Session, case: Case, report_id: UUID) -> Report:
    report = db.get(Report, report_id)
    if report is None or report.case_id != case.id:
        raise NotFound("This case has no such report.")
    return report


def start_report(db: Session, user: User, case: Case, text: ReportText) -> Report:
    """The first version, or an amendment of the one that was last issued."""
    require_open(lock(db, case))
    earlier = reports_of(db, case, discarded=True)
    if earlier and earlier[0].state != "issued":
        raise Conflict("This case already has a report that is not issued yet. Go on with that.")
    if len(earlier) >= MAX_VERSIONS:
        raise Refusal(f"A report can have {MAX_VERSIONS} versions. Open another case to go on.")
    groups = ("".join(secrets.choice(ID_LETTERS) for _ in range(4)) for _ in range(3))
    report = Report(
        case_id=case.id, version=len(earlier) + 1, identifier="-".join(groups), author_id=user.id
    )
    current_key(db)  # the report prints its fingerprint
    _write(db, case, report, text)
    db.add(report)
    db.flush()
    report.digest = digest_of(Contents(db, case), report)
    record(db, user, "report.started", report)
    return report


def edit_report(db: Session, user: User, report: Report, edit: ReportEdit) -> None:
    """A change in the case since that revision is no reason to lose somebody's text."""
    lock(db, report.case)
    unedited = lock(db, report).edited_revision <= edit.revision <= report.revision
    advance(db, report, None if unedited or edit.seen else edit.revision, "draft", "returned")
    current = fields_of(report, *ReportText.model_fields.keys() - {"sections"}) | {
        "sections": given_sections(report.own_sections or ()),
        "analysis_ids": list(map(UUID, report.analysis_ids)),
    }
    _write(db, report.case, report, merged(edit, current))
    report.digest = digest_of(Contents(db, lock(db, report).case), report)
    record(db, user, "report.edited", report)


def discard_report(db: Session, user: User, report: Report) -> None:
    advance(db, report, None, "draft", "returned")
    if report.sent_at and report.version == 1:
        raise Conflict("This report has been in review, so it is kept. Edit it instead.")
    record(db, user, "report.discarded", report)
    if report.sent_at:  # what its reviewer wrote stays
        report.state = "discarded"
        report.conversation.append(Remark(author=user, kind="discarded", text=""))
    else:
        db.delete(report)


def follow_case(contents: Contents, report: Report) -> None:
    """A draft whose words have changed with its case is a new revision."""
    if report.editable and (digest := digest_of(contents, report)) != report.digest:
        own = update(Report).filter_by(id=report.id, revision=report.revision)
        contents.db.execute(own.values(digest=digest, revision=report.revision + 1))
        contents.db.refresh(report)


def advance(db: Session, report: Report, revision: int | None, *states: ReportState) -> None:
    """Take the case's lock for a change, unless the report is not as the caller saw it."""
    require_open(lock(db, report.case))
    require_state(lock(db, report), revision, *states)
    report.revision = report.edited_revision = report.revision + 1


def require_state(report: Report, revision: int | None, *states: ReportState) -> None:
    if report.state not in states:
        raise Conflict(NOT_NOW[report.state])
    require_revision(report, revision)


def require_revision(report: Report, revision: int | None) -> None:
    if revision is not None and revision != report.revision:
        raise Conflict("The report has changed since you opened it. Read it again first.")


def _write(db: Session, case: Case, report: Report, text: ReportText) -> None:
    chosen = list(dict.fromkeys(text.analysis_ids))
    for analysis_id in chosen:
        get_analysis(db, case, analysis_id)
    report.analysis_ids = [str(analysis_id) for analysis_id in chosen]
    if text.received_on and text.received_on > now().date() + timedelta(days=1):
        raise Refusal(f"The date of receipt, {text.received_on}, is in the future.")
    if text.template_id:
        templates.versions_of(db, text.template_id)
    if text.author_id and text.author_id != report.author_id:
        if not acts_as(db, find(db, User, text.author_id), case.id, "practitioner"):
            raise Refusal("The author must be one of this case's practitioners.")
        report.author_id = text.author_id
    report.own_sections = stored_sections(db, case, text.sections)
    for name in ReportText.model_fields.keys() - {"analysis_ids", "sections", "author_id"}:
        setattr(report, name, getattr(text, name))


def record(db: Session, user: User, action: str, report: Report, **details: object) -> None:
    audit.record(db, user, action, report.id, report.case_id, version=report.version, **details)


def purge_reports(db: Session, case: Case) -> list[str]:
    hashes: list[str | None] = []
    for picture in pictures_of(db, case).values():
        hashes.append(picture.sha256)
        db.delete(picture)
    for report in reports_of(db, case, discarded=True):
        hashes += [report.logo_sha256, *(each.pdf_sha256 for each in report.documents)]
        db.delete(report)
    return list(filter(None, hashes))
