"""Starting an analysis, and accepting its validation."""

from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session, joinedload, selectinload

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.changes import changes_since
from voicecase.app.analyses.inputs import OWNER_KIND, FrozenInputs, inputs_of
from voicecase.app.analyses.planning import draft
from voicecase.app.analyses.schemas import AnalysisPlan
from voicecase.app.analyses.tables import Analysis, AnalysisAsset, AnalysisExhibit
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import require_open
from voicecase.app.cases.tables import Case
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.core.site import site_of
from voicecase.app.core.tables import now
from voicecase.app.jobs import service as jobs
from voicecase.app.populations.selections import freeze, withdrawn_count
from voicecase.engine.errors import Refusal
from voicecase.pipeline.checks.acceptance import require_acceptable
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import ValidationResult
from voicecase.reports.wording import isolated, listed

MOST_ANALYSES = 200
RECORDING_ANALYSED = "recording.analysed"
"""The audit event, with a recording's hash as its subject, by which analyses are counted."""


def analyses_of(db: Session, case: Case) -> list[Analysis]:
    query = select(Analysis).where(Analysis.case_id == case.id).order_by(Analysis.number)
    loaded = query.options(joinedload(Analysis.started_by), selectinload(Analysis.comparisons))
    return list(db.scalars(loaded))


def get_analysis(db: Session, case: Case, analysis_id: UUID) -> Analysis:
    analysis = db.get(Analysis, analysis_id)
    if analysis is None or analysis.case_id != case.id:
        raise NotFound("This case has no such analysis.")
    return analysis


def validation_of(analysis: Analysis) -> ValidationResult:
    if analysis.validation is None:
        raise Conflict(f"Analysis {analysis.number} has no finished validation.")
    return ValidationResult.model_validate(analysis.validation)


def start_analysis(db: Session, user: User, case: Case, plan: AnalysisPlan) -> Analysis:
    drafted = draft(db, site_of(db), case, plan)
    if drafted.preview.refusal:
        raise Refusal(drafted.preview.refusal)
    require_open(lock(db, case))
    last = db.scalar(select(func.max(Analysis.number)).where(Analysis.case_id == case.id)) or 0
    if last >= MOST_ANALYSES:
        raise Refusal(f"A case can hold {MOST_ANALYSES} analyses. Open another case to go on.")
    inputs, selection = drafted.inputs, drafted.selection
    analysis = Analysis(
        case_id=case.id,
        number=last + 1,
        started_by=user,
        method=_method(inputs),
        inputs=inputs.model_dump(mode="json"),
        exhibits=[
            AnalysisExhibit(exhibit_id=each.exhibit_id, sha256=each.sha256)
            for each in inputs.exhibits
        ],
        assets=[AnalysisAsset(sha256=sha256) for sha256 in sorted(drafted.assets)],
    )
    db.add(analysis)
    db.flush()
    for label, population_id, recordings in (
        ("training", selection.training_population_id, selection.train),
        ("test", plan.population_id, selection.test),
    ):
        freeze(
            db,
            population_id,
            recordings,
            owner_kind=OWNER_KIND,
            owner_id=analysis.id,
            label=label,
            description=selection.sentences,
        )
    _submit(db, user, analysis, "analyses.validate", "Validation")
    audit.record(db, user, "analysis.started", analysis.id, case.id, number=analysis.number)
    for sha256 in sorted({each.sha256 for each in inputs.exhibits}):
        audit.record(db, user, RECORDING_ANALYSED, sha256, case.id, analysis=analysis.id)
    return analysis


def accept(
    db: Session, user: User, case: Case, analysis: Analysis, reason: str | None = None
) -> None:
    """The only way to a comparison."""
    require_open(lock(db, case))
    if lock(db, analysis).accepted_at:
        raise Conflict("This validation has been accepted already.")
    require_acceptable(validation_of(analysis), reason)
    if changes := changes_since(db, case, inputs_of(analysis)):
        raise Refusal(f"{' '.join(changes)} This validation no longer fits. Start a new analysis.")
    if withdrawn_count(db, OWNER_KIND, analysis.id):
        raise Refusal(
            "A speaker that this validation used has since been withdrawn from the population. "
            "Start a new analysis."
        )
    analysis.accepted_by, analysis.accepted_at = user, now()
    analysis.acceptance_reason = (reason or "").strip()
    _submit(db, user, analysis, "analyses.compare", "Comparison")
    audit.record(db, user, "validation.accepted", analysis.id, case.id, number=analysis.number)


def _submit(db: Session, user: User, analysis: Analysis, kind: str, title: str) -> None:
    analysis.job_id = jobs.submit(
        db,
        user,
        kind,
        {"analysis_id": analysis.id},
        title=f"{title} for analysis {analysis.number}",
        case_id=analysis.case_id,
        link=f"/cases/{analysis.case_id}/analyses/{analysis.id}",
    ).id


def _method(inputs: FrozenInputs) -> str:
    questioned = listed(isolated(each.name) for each in inputs.on("questioned"))
    known = listed(isolated(each.name) for each in inputs.on("known"))
    conditions = " against ".join(dict.fromkeys(isolated(inputs.condition_name(s)) for s in SIDES))
    return (
        f"{questioned}{', pooled,' if inputs.pooled else ''} against {known}. "
        f"Population: {isolated(inputs.population)}. Conditions: {conditions}. "
        f"System: {listed(each.name for each in inputs.systems)}."
    )
