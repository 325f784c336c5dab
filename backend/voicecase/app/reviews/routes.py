from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Response

from voicecase.app.accounts.access import Practitioner, Reviewer
from voicecase.app.cases.access import CaseUser, EditableCase, ReadableCase, ReviewableCase
from voicecase.app.core.errors import NotFound
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download, figure_download
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.reviews import review, service, views
from voicecase.app.reviews.schemas import (
    CaseReports,
    Comment,
    Decision,
    QueueEntry,
    ReportEdit,
    ReportText,
    ReviewRequest,
)
from voicecase.app.reviews.tables import Report
from voicecase.reports.document import Document
from voicecase.reports.drawing import ImageKind

router = APIRouter(tags=["reviews"])
REPORTS = "/cases/{case_id}/reports"
REPORT = f"{REPORTS}/{{report_id}}"
DOCUMENT = f"{REPORT}/documents/{{name}}"


def _readable(db: Db, case: ReadableCase, report_id: UUID) -> Report:
    return service.get_report(db, case, report_id)


def _editable(db: Db, case: EditableCase, report_id: UUID) -> Report:
    return service.get_report(db, case, report_id)


def _reviewable(db: Db, case: ReviewableCase, report_id: UUID) -> Report:
    return service.get_report(db, case, report_id)


ReadableReport = Annotated[Report, Depends(_readable)]
EditableReport = Annotated[Report, Depends(_editable)]
ReviewableReport = Annotated[Report, Depends(_reviewable)]


@router.get("/reviews")
def list_reviews(db: Db, user: Reviewer, paging: Paging, waiting: bool = True) -> Page[QueueEntry]:
    return paginate(db, review.queue(user, waiting=waiting), paging, views.queue_entry)


@router.get(REPORTS)
def list_reports(db: Db, user: CaseUser, case: ReadableCase) -> CaseReports:
    return views.case_reports(db, user, case)


@router.post(REPORTS, status_code=201)
def start_report(db: Db, user: Practitioner, case: EditableCase, text: ReportText) -> CaseReports:
    service.start_report(db, user, case, text)
    return views.case_reports(db, user, case)


@router.put(REPORT, status_code=204)
def edit_report(db: Db, user: Practitioner, report: EditableReport, edit: ReportEdit) -> None:
    service.edit_report(db, user, report, edit)


@router.delete(REPORT, status_code=204)
def discard_report(db: Db, user: Practitioner, report: EditableReport) -> None:
    service.discard_report(db, user, report)


@router.post(f"{REPORT}/send", status_code=204)
def send_report(db: Db, user: Practitioner, report: EditableReport, request: ReviewRequest) -> None:
    review.send(db, user, report, request)


@router.post(f"{REPORT}/withdraw", status_code=204)
def withdraw_report(db: Db, user: Practitioner, report: EditableReport) -> None:
    review.withdraw(db, user, report)


@router.post(f"{REPORT}/comments", status_code=204)
def comment_on_report(db: Db, user: CaseUser, report: ReadableReport, comment: Comment) -> None:
    review.comment(db, user, report, comment.text)


@router.post(f"{REPORT}/return", status_code=204)
def return_report(db: Db, user: Reviewer, report: ReviewableReport, decision: Decision) -> None:
    review.give_back(db, user, report, decision)


@router.post(f"{REPORT}/approve", status_code=204)
def approve_report(
    db: Db, site: CurrentSite, user: Reviewer, report: ReviewableReport, decision: Decision
) -> None:
    review.approve(db, site, user, report, decision)


@router.get(f"{REPORT}/logo")
def get_report_logo(db: Db, site: CurrentSite, report: ReadableReport) -> Response:
    logo = service.logo_of(db, site, report)
    if logo is None:
        raise NotFound("This report has no logo.")
    return download(logo, "logo.png", inline=True)


@router.get(DOCUMENT)
def get_report_document(
    db: Db, report: ReadableReport, name: str, revision: int | None = None
) -> Document:
    service.require_revision(report, revision)
    return service.document_of(db, report, name)


@router.get(f"{DOCUMENT}/pdf")
def download_report_pdf(
    db: Db, site: CurrentSite, user: CaseUser, report: ReadableReport, name: str
) -> Response:
    pdf = service.pdf_of(db, site, report, name)
    service.record(db, user, "report.downloaded", report, document=name, state=report.state)
    return download(pdf, f"{service.file_stem(report, name)}.pdf")


@router.get(f"{DOCUMENT}/figures/{{figure_name}}.{{kind}}")
def download_report_figure(
    db: Db,
    user: CaseUser,
    report: ReadableReport,
    name: str,
    figure_name: str,
    kind: ImageKind,
) -> Response:
    figures = service.document_of(db, report, name).figures()
    service.record(db, user, "figure.downloaded", report, figure=figure_name)
    return figure_download(figures, figure_name, kind, service.file_stem(report, name))
