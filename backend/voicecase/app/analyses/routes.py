"""HTTP for analyses."""

from fastapi import APIRouter

from voicecase.app.accounts.access import Practitioner
from voicecase.app.analyses import documents, downloads, planning, service, views
from voicecase.app.analyses.access import ChosenUse, Number, ReadableAnalysis, ShownRecord
from voicecase.app.analyses.listing import related
from voicecase.app.analyses.schemas import (
    AcceptanceRequest,
    AnalysisPlan,
    AnalysisPreview,
    AnalysisView,
    Related,
)
from voicecase.app.cases.access import CaseUser, EditableCase, ReadableCase
from voicecase.app.comparisons.schemas import ComparisonDetail, ComparisonTable
from voicecase.app.core.errors import NotFound
from voicecase.app.exhibits.service import exhibits_of
from voicecase.app.http.dependencies import Db
from voicecase.app.laboratory.service import verbal_scale
from voicecase.reports.document import Document

router = APIRouter(prefix="/cases/{case_id}/analyses", tags=["analyses"])


@router.get("")
def list_analyses(db: Db, case: ReadableCase) -> Related:
    """All of the case's analyses, and how many other cases' analyses used its recordings."""
    return related(db, case, (exhibit.sha256 for exhibit in exhibits_of(db, case.id)))


@router.post("/preview")
def preview_analysis(db: Db, case: EditableCase, plan: AnalysisPlan) -> AnalysisPreview:
    """The counts and warnings that this plan would give, or why its method does not fit."""
    return planning.preview_plan(db, case, plan)


@router.post("", status_code=201)
def start_analysis(
    db: Db, user: Practitioner, case: EditableCase, plan: AnalysisPlan
) -> AnalysisView:
    return views.describe(db, user, service.start_analysis(db, user, case, plan))


@router.get("/{analysis_id}")
def get_analysis(
    db: Db, user: CaseUser, analysis: ReadableAnalysis, validation: Number = None
) -> AnalysisView:
    return views.describe(db, user, analysis, validation)


@router.post("/{analysis_id}/acceptance")
def accept_validation(
    db: Db,
    user: Practitioner,
    case: EditableCase,
    analysis: ReadableAnalysis,
    request: AcceptanceRequest,
) -> AnalysisView:
    """Accept validations, which starts their comparisons."""
    service.accept(db, user, case, analysis, request.reason, request.validations)
    return views.describe(db, user, analysis)


@router.get("/{analysis_id}/report")
def get_validation_report(record: ShownRecord, use: ChosenUse) -> Document:
    return documents.analysis_document(record, use)


@router.get("/{analysis_id}/comparisons")
def list_comparisons(record: ShownRecord) -> ComparisonTable:
    """Every questioned voice against every other speaker."""
    return record.sheet.table()


@router.get("/{analysis_id}/comparisons/{place}")
def get_comparison(db: Db, record: ShownRecord, place: int) -> ComparisonDetail:
    if not 0 <= place < len(record.sheet.rows):
        raise NotFound("This analysis has no such comparison.")
    return record.sheet.detail(record.sheet.rows[place], verbal_scale(db))


router.include_router(downloads.router)
