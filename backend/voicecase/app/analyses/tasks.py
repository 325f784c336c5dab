"""The jobs of an analysis: its validations, spread over workers, and then its comparisons."""

from sqlalchemy.orm import Session

from voicecase.app.analyses.pending import Pending
from voicecase.app.analyses.service import record
from voicecase.app.analyses.serving import serve_analysis
from voicecase.app.analyses.validating import Round, analysis_of, measure_share, read_exhibits
from voicecase.app.comparisons.service import comparisons_of, conclude_all, settle
from voicecase.app.core.database import lock
from voicecase.app.core.tables import now
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.jobs.tables import Job
from voicecase.app.validations.running import system_of
from voicecase.engine.errors import Refusal
from voicecase.pipeline.compare import compare_all
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import Comparison


def _failed(db: Session, job: Job) -> None:
    """Unless a later job has taken over its work."""
    analysis = analysis_of(db, job)
    if analysis.job_id == job.id and analysis.status in ("validating", "comparing"):
        analysis.failure = job.error


def _retried(db: Session, job: Job) -> None:
    analysis = analysis_of(db, job)
    analysis.failure, analysis.job_id = None, job.id


@handler("analyses.validate", on_failure=_failed, on_retry=_retried)
def start_validating(job: Attempt) -> None:
    read_exhibits(job)
    Round(job, verify=False).share_out()


@handler("analyses.prepare")
def measure_population(job: Attempt) -> None:
    measure_share(job)


@handler("analyses.finish")
def finish_round(job: Attempt) -> None:
    Round(job, verify=True).validate()


@handler("analyses.compare", queue="short", on_failure=_failed, on_retry=_retried)
def compare_exhibits(job: Attempt) -> None:
    """Under every validation that is accepted, and has not been used yet."""
    with job.transaction() as db:
        analysis = analysis_of(db, job)
        unserved = analysis.method_id and not analysis.grouped
        if not (analysis.method_id or any(use.accepted_at for use in analysis.uses)):
            raise Refusal(
                "The recordings are compared only after the validation has been accepted."
            )
    if unserved:
        read_exhibits(job)
        serve_analysis(job)
    outcomes = {number: _compared(job, *work) for number, work in _due(job).items()}
    with job.finishing() as db:
        analysis = lock(db, analysis_of(db, job))
        rows = comparisons_of(db, analysis.id)
        for use in analysis.uses:
            if use.due and use.number in outcomes:
                use.compared_at = now()
                for place, outcome in outcomes[use.number].items():
                    settle(rows[place], outcome)
        conclude_all(rows)
        record(db, None, "comparison.finished", analysis)


def _due(job: Attempt) -> dict[int, tuple[str, Pending]]:
    """By the number of a validation, the hash of its system and its pairs."""
    with job.transaction() as db:
        analysis = analysis_of(db, job)
        waiting = [row for row in comparisons_of(db, analysis.id) if not row.settled_at]
        return {
            use.number: (
                use.validation.system_sha256,
                Pending(
                    analysis.inputs,
                    (row for row in waiting if row.validation is use.validation),
                    job.site.files.path,
                ),
            )
            for use in analysis.uses
            if use.due
        }


def _compared(job: Attempt, system_sha256: str, pending: Pending) -> dict[int, Comparison | str]:
    if not pending.places:
        return {}
    questioned, known = (pending.groups[side] for side in SIDES)
    system = system_of(job.site, system_sha256)
    matrix = compare_all(system, questioned, known, job.workspace(), pending.controls)
    cells = {place: matrix[one][other] for (one, other), place in pending.places.items()}
    return {
        place: str(cell) if isinstance(cell, Refusal) else cell for place, cell in cells.items()
    }
