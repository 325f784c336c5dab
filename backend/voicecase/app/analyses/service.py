"""Starting an analysis, accepting its validations, and purging it."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session, joinedload, selectinload

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.changes import changes_since
from voicecase.app.analyses.planning import draft
from voicecase.app.analyses.schemas import AnalysisPlan
from voicecase.app.analyses.tables import Analysis, AnalysisMarking, ValidationUse
from voicecase.app.analyses.voices import with_reasons
from voicecase.app.analyses.wording import summary_of
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import require_open
from voicecase.app.cases.tables import Case
from voicecase.app.comparisons.service import erase_comparisons
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.core.tables import now
from voicecase.app.jobs import service as jobs
from voicecase.app.methods.tables import Method
from voicecase.app.validations import setups
from voicecase.engine.errors import Refusal
from voicecase.pipeline.checks.acceptance import require_acceptable

MOST_ANALYSES = 200
RECORDING_ANALYSED = "recording.analysed"
"""The audit event, with a recording's hash as its subject, by which analyses are counted."""


def analyses_of(db: Session, case: Case) -> list[Analysis]:
    query = select(Analysis).where(Analysis.case_id == case.id).order_by(Analysis.number)
    loaded = query.options(joinedload(Analysis.started_by), selectinload(Analysis.uses))
    return list(db.scalars(loaded))


def get_analysis(db: Session, case: Case, analysis_id: UUID) -> Analysis:
    analysis = db.get(Analysis, analysis_id)
    if analysis is None or analysis.case_id != case.id:
        raise NotFound("This case has no such analysis.")
    return analysis


def get_use(analysis: Analysis, number: int | None) -> ValidationUse:
    """Of the validation with that number, or else of the first."""
    if not (analysis.grouped and analysis.uses):
        raise Conflict(f"Analysis {analysis.number} has no finished validation.")
    for use in analysis.uses:
        if number in (None, use.number):
            return use
    raise NotFound(f"Analysis {analysis.number} has no validation {number}.")


def has_ratio(db: Session, analysis: Analysis) -> bool:
    rows = select(StoredComparison.id).filter_by(analysis_id=analysis.id, part_of=None)
    return db.scalar(rows.where(StoredComparison.log10_lr.is_not(None)).limit(1)) is not None


def start_analysis(db: Session, user: User, case: Case, plan: AnalysisPlan) -> Analysis:
    require_open(lock(db, case))
    drafted = draft(db, case, plan)
    if drafted.preview.refusal:
        raise Refusal(drafted.preview.refusal)
    last = db.scalar(select(func.max(Analysis.number)).where(Analysis.case_id == case.id)) or 0
    if last >= MOST_ANALYSES:
        raise Refusal(f"A case can hold {MOST_ANALYSES} analyses. Open another case to go on.")
    inputs, basis = drafted.inputs, drafted.basis
    method = basis if isinstance(basis, Method) else None
    setup = basis.setup if isinstance(basis, Method) else setups.freeze_setup(db, basis)
    analysis = Analysis(
        case_id=case.id,
        number=last + 1,
        started_by=user,
        summary=summary_of(inputs, setup.settings, method),
        inputs=inputs,
        setup=setup,
        method=method,
        markings=[
            AnalysisMarking(marking_id=key, sha256=each.sha256)
            for key, each in zip(inputs.marking_ids, inputs.markings, strict=True)
        ],
    )
    db.add(analysis)
    db.flush()
    for row in drafted.comparisons:
        row.analysis_id = analysis.id
    db.add_all(drafted.comparisons)
    _submit(db, user, analysis, *(_COMPARISON if method else _VALIDATION))
    record(db, user, "analysis.started", analysis)
    for sha256 in sorted({each.sha256 for each in inputs.markings}):
        audit.record(db, user, RECORDING_ANALYSED, sha256, case.id, analysis=analysis.id)
    if method:
        record(db, user, "method.accepted", analysis, method=method.id)
    return analysis


def accept(
    db: Session,
    user: User,
    case: Case,
    analysis: Analysis,
    reason: str = "",
    numbers: Sequence[int] | None = None,
) -> None:
    """The only way to a comparison, besides an approved method."""
    require_open(lock(db, case))
    db.expire(lock(db, analysis), ["uses"])
    uses = [get_use(analysis, n) for n in set(numbers)] if numbers else _acceptable(analysis)
    if any(use.accepted_at for use in uses):
        raise Conflict("This validation has been accepted already.")
    for use in uses:
        require_acceptable(use.validation.result, reason)
    if changes := changes_since(db, case, analysis):
        raise Refusal(
            f"{' '.join(changes[:3])} This validation no longer fits. Start a new analysis."
        )
    if setups.withdrawn_speakers(db, analysis.setup):
        raise Refusal(
            "A speaker that this validation used has since been withdrawn from the population. "
            "Start a new analysis."
        )
    analysis.inputs, at = with_reasons(db, analysis.inputs), now()
    for use in uses:
        use.accepted_by, use.accepted_at, use.acceptance_reason = user, at, reason.strip()
    analysis.failure = None
    _submit(db, user, analysis, *_COMPARISON)
    record(
        db, user, "validation.accepted", analysis, validations=sorted(use.number for use in uses)
    )


def _acceptable(analysis: Analysis) -> list[ValidationUse]:
    """Where there is none, the first, whose refusal says why."""
    first = get_use(analysis, None)
    usable = [use for use in analysis.uses if use.validation.verdict != "unusable"]
    return [use for use in usable if not use.accepted_at] or usable or [first]


_VALIDATION = "analyses.validate", "Validation"
_COMPARISON = "analyses.compare", "Comparison"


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


def record(
    db: Session, user: User | None, action: str, analysis: Analysis, **details: object
) -> None:
    audit.record(db, user, action, analysis.id, analysis.case_id, number=analysis.number, **details)


def purge_analyses(db: Session, case: Case) -> list[str]:
    """Delete them with their own validations, and give the hashes of those files."""
    hashes = []
    for analysis in analyses_of(db, case):
        own = None if analysis.method_id else analysis.setup
        erase_comparisons(db, analysis.id)
        db.delete(analysis)
        db.flush()
        hashes += setups.erase_setup(db, own) if own else []
    return hashes
