"""An analysis as it was stored: all that a page, report or bundle shows of it."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.analyses.changes import changes_since
from voicecase.app.analyses.inputs import FrozenExhibit, inputs_of
from voicecase.app.analyses.recognition import same_audio
from voicecase.app.analyses.schemas import Acceptance, AnalysisSummary, Related
from voicecase.app.analyses.service import RECORDING_ANALYSED, analyses_of, validation_of
from voicecase.app.analyses.tables import Analysis, AnalysisExhibit, Status
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.cases.schemas import Propositions
from voicecase.app.cases.tables import Case
from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.settings import Frozen
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import Comparison, Lookalike, ValidationResult

OUTCOMES: dict[Status, str] = {
    "validating": "Being validated",
    "failed": "Did not finish",
    "unusable": "Of no use: Cllr is 1 or more, or the calibration falls as voices grow alike",
    "awaiting_acceptance": "Validated, not accepted",
    "comparing": "Being compared",
}


class ComparisonRecord(Frozen):
    questioned: tuple[str, ...]
    questioned_ids: tuple[UUID, ...]
    known: tuple[str, ...]
    known_ids: tuple[UUID, ...]
    result: Comparison | None
    refusal: str | None
    at: datetime


class AnalysisRecord(Frozen):
    id: UUID
    number: int
    status: Status
    failure: str | None
    method: str
    outcome: str
    started_by: str
    started_by_id: UUID
    started_at: datetime
    propositions: Propositions
    exhibits: tuple[FrozenExhibit, ...]
    pooled: bool
    population: str
    selection: tuple[str, ...]
    systems: tuple[str, ...]
    conditions: dict[Side, str]
    validation: ValidationResult | None
    acceptance: Acceptance | None
    comparisons: tuple[ComparisonRecord, ...]
    cautions: tuple[str, ...]
    outdated: tuple[str, ...]
    """What has changed in the case since. No report should rest on an outdated analysis."""
    system_sha256: str | None
    trials_sha256: str | None
    asset_sha256s: tuple[str, ...]
    lookalikes: tuple[Lookalike, ...]


def record_of(db: Session, analysis: Analysis) -> AnalysisRecord:
    inputs = inputs_of(analysis)
    groups, known = inputs.questioned_groups, inputs.on("known")
    return AnalysisRecord(
        **summarise(analysis).model_dump(exclude={"cllr", "superseded"}),
        failure=analysis.failure,
        started_by_id=analysis.started_by_id,
        propositions=inputs.propositions,
        exhibits=inputs.exhibits,
        pooled=inputs.pooled,
        population=inputs.population,
        selection=inputs.selection,
        systems=tuple(each.name for each in inputs.systems),
        conditions={side: inputs.condition_name(side) for side in SIDES},
        validation=validation_of(analysis) if analysis.verdict else None,
        acceptance=acceptance_of(analysis),
        comparisons=tuple(
            ComparisonRecord(
                questioned=tuple(each.name for each in groups[stored.place]),
                questioned_ids=tuple(each.exhibit_id for each in groups[stored.place]),
                known=tuple(each.name for each in known),
                known_ids=tuple(each.exhibit_id for each in known),
                result=Comparison.model_validate(stored.result) if stored.result else None,
                refusal=stored.refusal,
                at=stored.created_at,
            )
            for stored in analysis.comparisons
        ),
        cautions=tuple(inputs.cautions),
        outdated=tuple(changes_since(db, db.get_one(Case, analysis.case_id), inputs)),
        system_sha256=analysis.system_sha256,
        trials_sha256=analysis.trials_sha256,
        asset_sha256s=tuple(sorted(each.sha256 for each in analysis.assets)),
        lookalikes=tuple(map(Lookalike.model_validate, analysis.lookalikes)),
    )


def acceptance_of(analysis: Analysis) -> Acceptance | None:
    if not (analysis.accepted_by and analysis.accepted_at):
        return None
    return Acceptance(
        by=analysis.accepted_by.name,
        by_id=analysis.accepted_by.id,
        at=analysis.accepted_at,
        reason=analysis.acceptance_reason,
    )


def summarise(analysis: Analysis) -> AnalysisSummary:
    ratios = (
        "Comparison refused" if each.log10_lr is None else f"LR {format_lr(each.log10_lr)}"
        for each in analysis.comparisons
    )
    return AnalysisSummary(
        id=analysis.id,
        number=analysis.number,
        status=analysis.status,
        started_by=analysis.started_by.name,
        started_at=analysis.created_at,
        method=analysis.method,
        cllr=analysis.cllr,
        outcome="; ".join(ratios) or OUTCOMES[analysis.status],
        superseded=analysis.superseded,
    )


def related(db: Session, case: Case, sha256s: Iterable[str]) -> Related:
    """Other cases are counted from the audit trail, so that purging one hides nothing."""
    hashes = same_audio(db, sha256s)
    using = set(
        db.scalars(select(AnalysisExhibit.analysis_id).where(AnalysisExhibit.sha256.in_(hashes)))
    )
    elsewhere = db.scalars(
        select(AuditEvent.details).where(
            AuditEvent.action == RECORDING_ANALYSED,
            AuditEvent.subject_id.in_(hashes),
            AuditEvent.case_id != case.id,
        )
    )
    return Related(
        in_this_case=[summarise(each) for each in analyses_of(db, case) if each.id in using],
        in_other_cases=len({details["analysis"] for details in elsewhere}),
    )
