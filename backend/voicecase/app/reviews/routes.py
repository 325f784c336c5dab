from functools import partial
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Path, Response, UploadFile

from voicecase.app.accounts.access import Practitioner, Reviewer
from voicecase.app.cases.access import CaseUser, EditableCase, ReadableCase, ReviewableCase
from voicecase.app.core.errors import NotFound
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download, figure_download
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.reviews import documents, pictures, review, service, views
from voicecase.app.reviews.contents import Contents
from voicecase.app.reviews.schemas import (
    Approval,
    CaseReports,
    Comment,
    Decision,
    PictureOut,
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
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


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
    return paginate(db, review.queue(user, waiting=waiting), paging, partial(views.queue_entry, db))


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
    db: Db, site: CurrentSite, user: Reviewer, report: ReviewableReport, decision: Approval
) -> None:
    review.approve(db, site, user, report, decision)


@router.get(f"{REPORT}/logo")
def get_report_logo(db: Db, site: CurrentSite, report: ReadableReport) -> Response:
    logo = documents.logo_of(db, site, report)
    if logo is None:
        raise NotFound("This report has no logo.")
    return download(logo, "logo.png", inline=True)


@router.get(DOCUMENT)
def get_report_document(
    db: Db, report: ReadableReport, name: str, revision: int | None = None
) -> Document:
    service.follow_case(Contents(db, report.case), report)
    service.require_revision(report, revision)
    return documents.document_of(db, report, name)


@router.get(f"{DOCUMENT}/pdf")
def download_report_pdf(
    db: Db, site: CurrentSite, user: CaseUser, report: ReadableReport, name: str
) -> Response:
    pdf = documents.pdf_of(db, site, report, name)
    service.record(db, user, "report.downloaded", report, document=name, state=report.state)
    return download(pdf, f"{documents.file_stem(report, name)}.pdf")


@router.get(f"{DOCUMENT}/docx")
def download_report_copy(
    db: Db, site: CurrentSite, user: CaseUser, report: ReadableReport, name: str
) -> Response:
    """A Word file, marked on every page as an editable copy."""
    content = documents.docx_of(db, site, report, name)
    service.record(db, user, "copy.downloaded", report, document=name, state=report.state)
    return download(content, f"{documents.file_stem(report, name)}-editable-copy.docx", WORD)


@router.post("/cases/{case_id}/pictures", status_code=201)
def add_picture(
    db: Db, site: CurrentSite, user: Practitioner, case: EditableCase, file: UploadFile
) -> PictureOut:
    """For a report's own sections."""
    return PictureOut(sha256=pictures.add_picture(db, site, user, case, file.file))


@router.get("/cases/{case_id}/pictures/{sha256}")
def get_picture(
    db: Db,
    site: CurrentSite,
    case: ReadableCase,
    sha256: Annotated[str, Path(pattern="^[0-9a-f]{64}$")],
) -> Response:
    path = site.files.path(pictures.get_picture(db, case, sha256).sha256)
    return download(path, "picture.png", inline=True)


@router.get(f"{DOCUMENT}/figures/{{figure_name}}.{{kind}}")
def download_report_figure(
    db: Db,
    user: CaseUser,
    report: ReadableReport,
    name: str,
    figure_name: str,
    kind: ImageKind,
) -> Response:
    figures = documents.document_of(db, report, name).figures()
    service.record(db, user, "figure.downloaded", report, figure=figure_name)
    return figure_download(figures, figure_name, kind, documents.file_stem(report, name))
