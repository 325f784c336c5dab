"""A case's reports as its Report tab shows them, and the next step that they offer."""

from sqlalchemy.orm import Session

from voicecase.app.accounts.schemas import Person
from voicecase.app.accounts.tables import User
from voicecase.app.cases.access import may_edit
from voicecase.app.cases.hooks import offers_step
from voicecase.app.cases.schemas import Step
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
    return f"Validation report (analysis {name.rpartition('-')[2]})"


def queue_entry(report: Report) -> QueueEntry:
    own = ("case_id", "identifier", "version", "state", "sent_by", "sent_at")
    case = {"reference": report.case.reference, "title": report.case.title}
    return QueueEntry.model_validate(case | {name: getattr(report, name) for name in own})


@offers_step(5)
def _review_step(db: Session, user: User, case: Case) -> Step | None:
    report = next(iter(reports_of(db, case)), None)
    if report is None or report.reviewer is None or report.state == "draft":
        return None
    reviewer, waiting = report.reviewer.name, True
    if report.state == "issued":
        title = "The report is issued"
        text = f"{reviewer} approved it. Download it, or export the whole case as a bundle."
    elif report.state == "returned":
        title, waiting = "The report was returned", not may_edit(db, user, case)
        text = f"{reviewer} asked for changes. It can be sent again once they are made."
    elif report.reviewer_id == user.id:
        title, waiting = "Review the report", False
        text = "Read the case report and its validation, then approve or return them."
    else:
        title, text = "The report is in review", f"{reviewer} will approve it or return it."
    return Step(title=title, text=text, path="report", waiting=waiting)


@offers_step(40)
def _drafting_step(db: Session, user: User, case: Case) -> Step | None:
    if not may_edit(db, user, case):
        return None
    text = "Add your own words to the results, read the draft, and send it to a reviewer."
    title = "Finish the report" if reports_of(db, case) else "Write the report"
    return Step(title=title, text=text, path="report")
