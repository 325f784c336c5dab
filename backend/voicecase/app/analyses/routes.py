"""HTTP for analyses."""

from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Depends, Path, Request, Response
from sqlalchemy.orm import Session

from voicecase.app.accounts.access import Practitioner
from voicecase.app.accounts.tables import User
from voicecase.app.analyses import documents, guidance, planning, samples, service, views
from voicecase.app.analyses.disclosure import record_for
from voicecase.app.analyses.lookalikes import lookalikes_of
from voicecase.app.analyses.records import related
from voicecase.app.analyses.schemas import (
    AcceptanceRequest,
    AnalysisPlan,
    AnalysisPreview,
    AnalysisView,
    Related,
)
from voicecase.app.analyses.tables import Analysis
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import CaseUser, EditableCase, ReadableCase
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.exhibits.service import exhibits_of
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download
from voicecase.app.laboratory.service import logo
from voicecase.app.recordings.service import playback
from voicecase.pipeline.recording import Side
from voicecase.reports.document import Document
from voicecase.reports.drawing import MEDIA_TYPES, draw
from voicecase.reports.pdf import document_pdf

__all__ = ["guidance", "router"]

router = APIRouter(prefix="/cases/{case_id}/analyses", tags=["analyses"])


def _analysis(db: Db, case: ReadableCase, analysis_id: UUID) -> Analysis:
    return service.get_analysis(db, case, analysis_id)


ReadableAnalysis = Annotated[Analysis, Depends(_analysis)]


@router.get("")
def list_analyses(db: Db, case: ReadableCase) -> Related:
    """All of the case's analyses, and how many other cases' analyses used its recordings."""
    return related(db, case, (exhibit.sha256 for exhibit in exhibits_of(db, case.id)))


@router.post("/preview")
def preview_analysis(
    db: Db, site: CurrentSite, case: EditableCase, plan: AnalysisPlan
) -> AnalysisPreview:
    """The counts and warnings that this plan would give. Nothing is stored."""
    return planning.preview_plan(db, site, case, plan)


@router.post("", status_code=201)
def start_analysis(
    db: Db, user: Practitioner, case: EditableCase, plan: AnalysisPlan
) -> AnalysisView:
    return views.describe(db, user, case, service.start_analysis(db, user, case, plan))


@router.get("/{analysis_id}")
def get_analysis(
    db: Db, user: CaseUser, case: ReadableCase, analysis: ReadableAnalysis
) -> AnalysisView:
    return views.describe(db, user, case, analysis)


@router.post("/{analysis_id}/acceptance")
def accept_validation(
    db: Db,
    user: Practitioner,
    case: EditableCase,
    analysis: ReadableAnalysis,
    request: AcceptanceRequest,
) -> AnalysisView:
    """Accept the validation, which starts the comparison."""
    service.accept(db, user, case, analysis, request.reason)
    return views.describe(db, user, case, analysis)


@router.get("/{analysis_id}/report")
def get_validation_report(
    db: Db, user: CaseUser, case: ReadableCase, analysis: ReadableAnalysis
) -> Document:
    return documents.analysis_document(db, case, record_for(db, user, analysis)[0])


@router.get("/{analysis_id}/report.pdf", response_class=Response)
def download_validation_report(
    db: Db, site: CurrentSite, user: CaseUser, case: ReadableCase, analysis: ReadableAnalysis
) -> Response:
    document = documents.analysis_document(db, case, record_for(db, user, analysis)[0])
    pdf = document_pdf(document, logo(db, site))
    _audit_download(db, user, analysis, "validation_report")
    return download(pdf, f"validation-{document.imprint.identifier}.pdf")


@router.get("/{analysis_id}/figures/{name}.{format}", response_class=Response)
def download_analysis_figure(
    db: Db,
    user: CaseUser,
    analysis: ReadableAnalysis,
    name: Annotated[str, Path(max_length=40)],
    format: Literal["svg", "png"],
) -> Response:
    figures = documents.figures_of(record_for(db, user, analysis)[0])
    if name not in figures:
        raise NotFound(f"This analysis has no such figure. It has {', '.join(figures)}.")
    image = draw(figures[name], format)
    _audit_download(db, user, analysis, "figure", figure=name)
    return download(image, f"analysis-{analysis.number}-{name}.{format}", MEDIA_TYPES[format])


@router.get("/{analysis_id}/trials.csv", response_class=Response)
def download_analysis_trials(
    db: Db, site: CurrentSite, user: CaseUser, analysis: ReadableAnalysis
) -> Response:
    if analysis.trials_sha256 is None:
        raise Conflict(f"Analysis {analysis.number} has no finished validation.")
    content = site.files.path(analysis.trials_sha256).read_bytes()
    if pseudonyms := record_for(db, user, analysis)[1]:
        content = pseudonyms.trials(content)
    _audit_download(db, user, analysis, "trials")
    return download(content, f"analysis-{analysis.number}-trials.csv")


@router.get("/{analysis_id}/lookalikes/{place}/audio", response_class=Response)
def play_lookalike(
    db: Db,
    site: CurrentSite,
    user: CaseUser,
    analysis: ReadableAnalysis,
    place: int,
    request: Request,
) -> Response:
    """Whoever may read the case may hear these few, though a reviewer cannot browse populations."""
    recording = dict(enumerate(each for _, each in lookalikes_of(db, analysis))).get(place)
    if recording is None or recording.sha256 is None:
        raise NotFound("There is no such recording, or it has been erased.")
    response = playback(site, recording.sha256, recording.channel, request)
    if request.headers.get("range", "bytes=0-").startswith("bytes=0-"):
        audit.record(db, user, "lookalike.played", recording.id, analysis.case_id)
    return response


@router.get("/{analysis_id}/samples/{side}/{number}/audio", response_class=Response)
def play_validation_sample(
    db: Db,
    site: CurrentSite,
    user: Practitioner,
    case: EditableCase,
    analysis: ReadableAnalysis,
    side: Side,
    number: Annotated[int, Path(ge=0, le=10**6)],
) -> Response:
    """A test recording as the validation heard it. Each number gives another of its channels."""
    wav = samples.validation_sample(db, site, analysis, side, number)
    audit.record(db, user, "sample.heard", analysis.id, case.id, side=side)
    return Response(wav, media_type="audio/wav")


def _audit_download(db: Session, user: User, analysis: Analysis, what: str, **details: str) -> None:
    action = f"{what}.downloaded"
    audit.record(db, user, action, analysis.id, analysis.case_id, number=analysis.number, **details)
