"""HTTP for studies. They hold nothing of any case, so everyone in the laboratory may read them."""

from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Path, Response
from sqlalchemy import select

from voicecase.app.accounts.access import allow
from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download, figure_download
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.laboratory.service import logo
from voicecase.app.studies import planning, service
from voicecase.app.studies.schemas import StudyOutlook, StudyPlan, StudySummary, StudyView
from voicecase.app.studies.service import find_study
from voicecase.app.studies.tables import StoredStudy
from voicecase.pipeline.studies.grids import THESIS_GRID
from voicecase.reports.document import Document
from voicecase.reports.pdf import document_pdf

router = APIRouter(prefix="/studies", tags=["studies"])
Researcher = Annotated[User, allow("admin", "practitioner")]
Reader = Annotated[User, allow("admin", "practitioner", "reviewer")]
ShortName = Annotated[str, Path(max_length=80)]


@router.get("")
def list_studies(db: Db, user: Reader, paging: Paging) -> Page[StudySummary]:
    newest_first = select(StoredStudy).order_by(StoredStudy.created_at.desc(), StoredStudy.id)
    return paginate(db, newest_first, paging, StudySummary.model_validate)


@router.get("/thesis-grid")
def get_thesis_grid(user: Researcher) -> list[dict[str, int]]:
    """The 18 rows of settings that the thesis tried."""
    return list(THESIS_GRID)


@router.post("/preview")
def preview_study(db: Db, site: CurrentSite, user: Researcher, plan: StudyPlan) -> StudyOutlook:
    """The counts and warnings that this plan would give. Nothing is stored."""
    return planning.outlook(db, site, plan)


@router.post("", status_code=201)
def start_study(db: Db, site: CurrentSite, user: Researcher, plan: StudyPlan) -> StudyView:
    return service.describe(db, user, service.start_study(db, site, user, plan))


@router.get("/{study_id}")
def get_study(db: Db, user: Reader, study_id: UUID) -> StudyView:
    return service.describe(db, user, find_study(db, study_id))


@router.delete("/{study_id}", status_code=204)
def delete_study(db: Db, user: Researcher, study_id: UUID) -> None:
    service.delete_study(db, user, find_study(db, study_id))


@router.get("/{study_id}/report")
def get_study_report(db: Db, site: CurrentSite, user: Reader, study_id: UUID) -> Document:
    return service.document_of(db, site, user, find_study(db, study_id))


@router.get("/{study_id}/report.pdf", response_class=Response)
def download_study_report(db: Db, site: CurrentSite, user: Reader, study_id: UUID) -> Response:
    document = service.document_of(db, site, user, find_study(db, study_id))
    pdf = document_pdf(document, logo(db, site))
    _record(db, user, "study_report.downloaded", study_id)
    return download(pdf, f"study-{document.imprint.identifier}.pdf")


@router.get("/{study_id}/figures/{name}.{format}", response_class=Response)
def download_study_figure(
    db: Db,
    site: CurrentSite,
    user: Reader,
    study_id: UUID,
    name: ShortName,
    format: Literal["svg", "png"],
) -> Response:
    document = service.document_of(db, site, user, find_study(db, study_id))
    _record(db, user, "figure.downloaded", study_id, figure=name)
    return figure_download(document.figures(), name, format, "study")


@router.get("/{study_id}/files/{name}", response_class=Response)
def download_study_file(
    db: Db, site: CurrentSite, user: Reader, study_id: UUID, name: ShortName
) -> Response:
    content = service.content_of(site, user, find_study(db, study_id), name)
    _record(db, user, "study_file.downloaded", study_id, file=name)
    return download(content, name)


def _record(db: Db, user: User, action: str, study_id: UUID, **details: str) -> None:
    audit.record(db, user, action, study_id, None, name=find_study(db, study_id).title, **details)
