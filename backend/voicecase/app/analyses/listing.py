"""Analyses in a list: a case's own, and the count of others that used its audio (rule 7)."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.analyses.changes import changes_since
from voicecase.app.analyses.recognition import same_audio
from voicecase.app.analyses.schemas import AnalysisSummary, Related, Status
from voicecase.app.analyses.service import RECORDING_ANALYSED, analyses_of
from voicecase.app.analyses.tables import Analysis, AnalysisMarking
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.cases.tables import Case
from voicecase.app.comparisons.service import comparisons_of
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.engine.evidence.verbal import format_lr
from voicecase.pipeline.recording import SIDES
from voicecase.reports.wording import isolated, listed

OUTCOMES: dict[Status, str] = {
    "validating": "Being validated",
    "failed": "Did not finish",
    "unusable": "Of no use: Cllr is 1 or more, or the calibration falls as voices grow alike",
    "awaiting_acceptance": "Validated, not accepted",
    "comparing": "Being compared",
    "compared": "Compared",
}


_MOST_LISTED = 6


def summarise(db: Session, analysis: Analysis) -> AnalysisSummary:
    return AnalysisSummary(
        id=analysis.id,
        number=analysis.number,
        status=analysis.status,
        started_by=analysis.started_by.name,
        started_at=analysis.created_at,
        method=analysis.summary,
        cllr=analysis.uses[0].validation.cllr if analysis.uses else None,
        outcome=_ratios(db, analysis) or OUTCOMES[analysis.status],
        superseded=analysis.superseded,
        outdated=changes_since(db, db.get_one(Case, analysis.case_id), analysis),
    )


def _ratios(db: Session, analysis: Analysis) -> str:
    if not analysis.has_results:
        return ""
    query = select(StoredComparison.log10_lr).filter_by(analysis_id=analysis.id, part_of=None)
    every = db.scalars(query).all()
    if len(every) <= _MOST_LISTED:
        return "; ".join(labelled_ratios(db, analysis))
    ratios = [each for each in every if each is not None]
    span = f", from {format_lr(min(ratios))} to {format_lr(max(ratios))}" if ratios else ""
    return f"{len(ratios):,} of {len(every):,} pairs have a ratio{span}"


def labelled_ratios(db: Session, analysis: Analysis, word: str = "LR") -> list[str]:
    """Each of its results, with its recordings if it has several."""
    rows = [row for row in comparisons_of(db, analysis.id) if row.part_of is None]

    def said(row: StoredComparison) -> str:
        outcome = "Comparison refused" if row.refusal else "Not compared"
        outcome = outcome if row.log10_lr is None else f"{word} {format_lr(row.log10_lr)}"
        if len(rows) == 1:
            return outcome
        one, other = (
            listed(
                isolated(each.name)
                for own in analysis.inputs.snapshots(row.voice(side))
                for each in own
            )
            for side in SIDES
        )
        return f"{one} with {other}: {outcome}"

    return list(map(said, rows))


def related(db: Session, case: Case, sha256s: Iterable[str]) -> Related:
    """Other cases are counted from the audit trail, so that purging one hides nothing."""
    hashes = same_audio(db, sha256s)
    using = set(
        db.scalars(select(AnalysisMarking.analysis_id).where(AnalysisMarking.sha256.in_(hashes)))
    )
    elsewhere = db.scalars(
        select(AuditEvent.details).where(
            AuditEvent.action == RECORDING_ANALYSED,
            AuditEvent.subject_id.in_(hashes),
            AuditEvent.case_id != case.id,
        )
    )
    return Related(
        in_this_case=[summarise(db, each) for each in analyses_of(db, case) if each.id in using],
        in_other_cases=len({details["analysis"] for details in elsewhere}),
    )
