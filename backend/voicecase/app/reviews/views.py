"""A case's reports as its Report tab shows them."""

from sqlalchemy.orm import Session

from voicecase.app.accounts.schemas import Person
from voicecase.app.accounts.tables import User
from voicecase.app.cases.access import may_edit
from voicecase.app.cases.tables import Case
from voicecase.app.reviews.contents import CASE_REPORT, Contents, amended_by
from voicecase.app.reviews.documents import logo_sha256
from voicecase.app.reviews.independence import independent_reviewers
from voicecase.app.reviews.pictures import given_sections
from voicecase.app.reviews.schemas import CaseReports, DocumentLink, QueueEntry, ReportOut
from voicecase.app.reviews.service import follow_case, reports_of
from voicecase.app.reviews.state import changed_since
from voicecase.app.reviews.tables import Report


def case_reports(db: Session, user: User, case: Case) -> CaseReports:
    contents, reports = Contents(db, case), reports_of(db, case, discarded=True)
    reviewers = independent_reviewers(db, case, user) if may_edit(db, user, case) else []
    return CaseReports(
        reports=[_describe(db, contents, report) for report in reports],
        analyses=contents.choices(),
        reviewers=[Person.model_validate(person) for person in reviewers],
    )


def _describe(db: Session, contents: Contents, report: Report) -> ReportOut:
    follow_case(contents, report)
    amended, past = amended_by(db, report), report.replaced_by or report.state == "discarded"
    hashes = {each.name: each.pdf_sha256 for each in report.documents}
    derived = {
        "amends": amended.identifier if amended else None,
        "sections": given_sections(report.own_sections or ()),
        "gaps": contents.gaps(report) if report.editable else [],
        "has_logo": logo_sha256(db, report) is not None,
        "documents": [
            DocumentLink(name=name, label=_label(name), pdf_sha256=hashes.get(name))
            for name in (contents.names(report) if report.editable else hashes)
        ],
        "obstacles": [] if past else contents.obstacles(report),
    }
    own = {name: getattr(report, name) for name in ReportOut.model_fields.keys() - derived.keys()}
    return ReportOut.model_validate(own | derived, from_attributes=True)


def _label(name: str) -> str:
    if name == CASE_REPORT:
        return "Case report"
    analysis, *number = name.split("-")[1:]
    return " ".join(("Validation", *(number or ["report"]), f"(analysis {analysis})"))


def queue_entry(db: Session, report: Report) -> QueueEntry:
    own = ("case_id", "identifier", "version", "state", "replaced_by", "sent_by", "sent_at")
    live = report.state in ("in_review", "issued") and not report.replaced_by
    changed = changed_since(db, report) if live else []
    case = {"reference": report.case.reference, "title": report.case.title, "changed": changed}
    return QueueEntry.model_validate(case | {name: getattr(report, name) for name in own})
