"""Drafting a report, and finding its documents."""

import secrets
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.service import get_analysis
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import require_open
from voicecase.app.cases.tables import Case
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.core.site import Site
from voicecase.app.laboratory import service as laboratory
from voicecase.app.reviews.contents import Contents
from voicecase.app.reviews.schemas import ReportEdit, ReportText
from voicecase.app.reviews.tables import Report, ReportState
from voicecase.engine.errors import Refusal
from voicecase.reports.document import Document
from voicecase.reports.pdf import document_pdf

MAX_VERSIONS = 100
ID_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that can be misread as another
NOT_NOW: dict[ReportState, str] = {
    "draft": "This report has not been sent for review.",
    "returned": "This report was returned to its practitioners.",
    "in_review": "This report is with its reviewer. To change it, withdraw it from review.",
    "issued": "This report was issued, and can never change. Write an amendment instead.",
}


def reports_of(db: Session, case: Case) -> list[Report]:
    """Newest first."""
    query = select(Report).where(Report.case_id == case.id).order_by(Report.version.desc())
    return list(db.scalars(query))


def get_report(db: Session, case: Case, report_id: UUID) -> Report:
    report = db.get(Report, report_id)
    if report is None or report.case_id != case.id:
        raise NotFound("This case has no such report.")
    return report


def start_report(db: Session, user: User, case: Case, text: ReportText) -> Report:
    """The first version, or an amendment of the one that was last issued."""
    require_open(lock(db, case))
    earlier = reports_of(db, case)
    if earlier and earlier[0].state != "issued":
        raise Conflict("This case already has a report that is not issued yet. Go on with that.")
    if len(earlier) >= MAX_VERSIONS:
        raise Refusal(f"A report can have {MAX_VERSIONS} versions. Open another case to go on.")
    groups = ("".join(secrets.choice(ID_LETTERS) for _ in range(4)) for _ in range(3))
    report = Report(case=case, version=len(earlier) + 1, identifier="-".join(groups))
    _write(db, case, report, text)
    db.add(report)
    db.flush()
    record(db, user, "report.started", report)
    return report


def edit_report(db: Session, user: User, report: Report, edit: ReportEdit) -> None:
    advance(db, report, edit.revision, "draft", "returned")
    _write(db, report.case, report, edit)
    record(db, user, "report.edited", report)


def discard_report(db: Session, user: User, report: Report) -> None:
    advance(db, report, None, "draft", "returned")
    if report.sent_at:
        raise Conflict("This report has been in review, so it is kept. Edit it instead.")
    record(db, user, "report.discarded", report)
    db.delete(report)


def advance(db: Session, report: Report, revision: int | None, *states: ReportState) -> None:
    """Take the case's lock for a change, unless the report is not as the caller saw it."""
    require_open(lock(db, report.case))
    require_state(lock(db, report), revision, *states)
    report.revision += 1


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
    report.no_evaluation_reason = text.no_evaluation_reason
    report.background, report.remarks = text.background, text.remarks
    report.amendment_reason = text.amendment_reason


def record(db: Session, user: User, action: str, report: Report, **details: object) -> None:
    audit.record(db, user, action, report.id, report.case_id, version=report.version, **details)


def document_of(db: Session, report: Report, name: str) -> Document:
    """A draft follows the case. Once sent, a report is what it was at that moment."""
    if report.editable:
        document = Contents(db, report.case).document(report, name)
    else:
        frozen = next((each for each in report.documents if each.name == name), None)
        document = frozen.content if frozen else None
    if document is None:
        raise NotFound("This report has no such part.")
    return document


def logo_sha256(db: Session, report: Report) -> str | None:
    return laboratory.laboratory(db).logo_sha256 if report.editable else report.logo_sha256


def logo_of(db: Session, site: Site, report: Report) -> bytes | None:
    sha256 = logo_sha256(db, report)
    return site.files.path(sha256).read_bytes() if sha256 else None


def pdf_of(db: Session, site: Site, report: Report, name: str) -> bytes:
    for frozen in report.documents:
        if frozen.name == name and frozen.pdf_sha256:
            return site.files.path(frozen.pdf_sha256).read_bytes()
    return document_pdf(document_of(db, report, name), logo_of(db, site, report))


def file_stem(report: Report, name: str) -> str:
    return f"{report.identifier}-{name}{'' if report.state == 'issued' else '-draft'}"


def purge_reports(db: Session, case: Case) -> list[str]:
    hashes = []
    for report in reports_of(db, case):
        hashes += [report.logo_sha256, *(each.pdf_sha256 for each in report.documents)]
        db.delete(report)
    return list(filter(None, hashes))
