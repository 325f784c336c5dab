"""A report's documents: for the screen, as PDF and as Word files."""

from sqlalchemy.orm import Session

from voicecase.app.core.errors import NotFound
from voicecase.app.core.site import Site
from voicecase.app.laboratory import service as laboratory
from voicecase.app.reviews.contents import CASE_REPORT, Contents
from voicecase.app.reviews.tables import Report
from voicecase.pipeline.cache import key_of
from voicecase.reports.document import Document, PictureSource
from voicecase.reports.pdf import document_pdf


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


def digest_of(contents: Contents, report: Report) -> str:
    """Stands for all that a draft shows. Nothing else in its validation reports can change."""
    document = contents.document(report, CASE_REPORT)
    return key_of(document and document.model_dump_json(), logo_sha256(contents.db, report))


def pictures_in(site: Site) -> PictureSource:
    return lambda sha256: site.files.path(sha256).read_bytes()


def pdf_of(db: Session, site: Site, report: Report, name: str) -> bytes:
    for frozen in report.documents:
        if frozen.name == name and frozen.pdf_sha256:
            return site.files.path(frozen.pdf_sha256).read_bytes()
    return document_pdf(document_of(db, report, name), logo_of(db, site, report), pictures_in(site))


def docx_of(db: Session, site: Site, report: Report, name: str) -> bytes:
    from voicecase.reports.word import document_docx  # slow to import

    issued = next((each.pdf_sha256 for each in report.documents if each.name == name), None)
    remark = f"The issued report is the PDF file with the SHA-256 {issued}." if issued else ""
    if report.replaced_by:
        remark = f"Report {report.replaced_by} has replaced this one. {remark}"
    document = document_of(db, report, name)
    return document_docx(document, logo_of(db, site, report), pictures_in(site), remark)


def file_stem(report: Report, name: str) -> str:
    standing = "-replaced" if report.replaced_by else "" if report.state == "issued" else "-draft"
    return f"{report.identifier}-{name}{standing}"
