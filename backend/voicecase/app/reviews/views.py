"""A case's reports as its Report tab shows them."""

from sqlalchemy.orm import Session

from voicecase.app.accounts.schemas import Person
from voicecase.app.accounts.tables import User
from voicecase.app.cases.access import may_edit
from voicecase.app.cases.tables import Case
from voicecase.app.reviews.contents import CASE_REPORT, Contents
from voicecase.app.reviews.independence import independent_reviewers
from voicecase.app.reviews.schemas import CaseReports, DocumentLink, QueueEntry, ReportOut
from voicecase.app.reviews.service import logo_sha256, reports_of
from voicecase.app.reviews.tables import Report


def case_reports(db: Session, user: User, case: Case) -> CaseReports:
    contents, reports = Contents(db, case), reports_of(db, case)
    reviewers = independent_reviewers(db, case, user) if may_edit(db, user, case) else []
    return CaseReports(
        reports=[
            _describe(db, contents, report, newer)
            for report, newer in zip(reports, [None, *reports], strict=False)
        ],
        analyses=contents.choices(),
        reviewers=[Person.model_validate(person) for person in reviewers],
    )


def _describe(db: Session, contents: Contents, report: Report, newer: Report | None) -> ReportOut:
    hashes = {each.name: each.pdf_sha256 for each in report.documents}
    derived = {
        "replaced_by": newer.identifier if newer and newer.state == "issued" else None,
        "has_logo": logo_sha256(db, report) is not None,
        "documents": [
            DocumentLink(name=name, label=_label(name), pdf_sha256=hashes.get(name))
            for name in (contents.names(report) if report.editable else hashes)
        ],
        "obstacles": [] if newer else contents.obstacles(report),
    }
    own = {name: getattr(report, name) for name in ReportOut.model_fields.keys() - derived.keys()}
    return ReportOut.model_validate(own | derived, from_attributes=True)


def _label(name: str) -> str:
    if name == CASE_REPORT:
        return "Case report"
    analysis, *number = name.split("-")[1:]
    return " ".join(("Validation", *(number or ["report"]), f"(analysis {analysis})"))


def queue_entry(report: Report) -> QueueEntry:
    own = ("case_id", "identifier", "version", "state", "sent_by", "sent_at")
    case = {"reference": report.case.reference, "title": report.case.title}
    return QueueEntry.model_validate(case | {name: getattr(report, name) for name in own})
