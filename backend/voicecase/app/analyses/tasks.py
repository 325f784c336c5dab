"""The jobs of an analysis: its validation, spread over workers, and then its comparisons."""

import math
from collections.abc import Sequence
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.analyses import custody
from voicecase.app.analyses.copies import require_no_copy
from voicecase.app.analyses.inputs import FrozenExhibit, design_of, inputs_of
from voicecase.app.analyses.recognition import recognise
from voicecase.app.analyses.tables import Analysis, StoredComparison
from voicecase.app.audit import service as audit
from voicecase.app.core.database import find
from voicecase.app.exhibits.markings import require_read_alike
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.jobs.tables import Job
from voicecase.engine.errors import Refusal
from voicecase.formats.tables.trial_table import write_trials
from voicecase.pipeline.compare import compare_all
from voicecase.pipeline.exhibits import amounts_of
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.speech.inferring import infer_conditions
from voicecase.pipeline.validate import validate
from voicecase.pipeline.validation.archive import load_system
from voicecase.pipeline.validation.lookalikes import lookalikes
from voicecase.pipeline.validation.scoring import prepare

__all__ = ["custody"]

MOST_PARTS = 16
RECORDINGS_A_PART = 16


def _analysis(db: Session, job: Job | Attempt) -> Analysis:
    return find(db, Analysis, UUID(job.arguments["analysis_id"]))


def _failed(db: Session, job: Job) -> None:
    _analysis(db, job).failure = job.error


def _retried(db: Session, job: Job) -> None:
    _analysis(db, job).failure = None


@handler("analyses.validate", on_failure=_failed, on_retry=_retried)
def measure_exhibits(job: Attempt) -> None:
    """Find the amounts and conditions to validate for, and share out the population."""
    with job.transaction() as db:
        analysis = _analysis(db, job)
        inputs, design = inputs_of(analysis), design_of(db, analysis, verify=False)
        for each in inputs.exhibits:
            require_read_alike(job.site, find(db, Exhibit, each.exhibit_id))
    questioned, known = _heard(job, inputs.on("questioned")), _heard(job, inputs.on("known"))
    recognise(job)
    amounts = amounts_of(design.systems, questioned, known, job.workspace())
    with job.transaction() as db:
        require_no_copy(db, _analysis(db, job), [*questioned, *known])
        _analysis(db, job).amounts = {side: dict(each) for side, each in amounts.items()}
    infer_conditions(design, job.workspace())  # once, for the parts to find in the cache
    parts = min(MOST_PARTS, math.ceil((len(design.train) + len(design.test)) / RECORDINGS_A_PART))
    verb = "Simulating and measuring" if design.conditions else "Measuring"
    job.fan_out(
        "analyses.prepare",
        [{**job.arguments, "part": part, "parts": parts} for part in range(parts)],
        then="analyses.finish",
        stage=f"{verb} the population's recordings",
    )


@handler("analyses.prepare")
def measure_population(job: Attempt) -> None:
    with job.transaction() as db:
        design = design_of(db, _analysis(db, job), verify=False)
    prepare(design, job.workspace(), job.arguments["part"], job.arguments["parts"])


@handler("analyses.finish")
def finish_validation(job: Attempt) -> None:
    """Train and test. The questioned and known recordings are not scored against each other."""
    with job.transaction() as db:
        analysis = _analysis(db, job)
        design = design_of(db, analysis, verify=True)
    workspace = job.workspace()
    validated = validate(design, workspace)
    result, system = validated.result, validated.system
    job.progress("Looking for the suspect in the population", 0, 0)
    found = lookalikes(system, design, design.like["known"], workspace)
    with job.finishing() as db:
        archive = job.site.files.put(db, system.archive)
        trials = job.site.files.put(db, write_trials(validated.trials))
        analysis = _analysis(db, job)
        analysis.validation = result.model_dump(mode="json")
        analysis.verdict, analysis.cllr = result.verdict, result.evaluation.metrics.cllr
        analysis.system_sha256, analysis.trials_sha256 = archive.sha256, trials.sha256
        analysis.lookalikes = [each.model_dump(mode="json") for each in found]
        analysis.obstacles = result.misfits
        _audit(db, "validation.finished", analysis, system=archive.sha256, trials=trials.sha256)


@handler("analyses.compare", queue="short", on_failure=_failed, on_retry=_retried)
def compare_exhibits(job: Attempt) -> None:
    with job.transaction() as db:
        analysis = _analysis(db, job)
        inputs = inputs_of(analysis)
    if not (analysis.accepted_at and analysis.system_sha256):
        raise Refusal("The recordings are compared only after the validation has been accepted.")
    system = load_system(job.site.files.path(analysis.system_sha256), trusted=True)
    groups = [_heard(job, group) for group in inputs.questioned_groups]
    results = compare_all(system, groups, [_heard(job, inputs.on("known"))], job.workspace())
    comparisons = [
        StoredComparison(place=place, refusal=str(result))
        if isinstance(result, Refusal)
        else StoredComparison(
            place=place, result=result.model_dump(mode="json"), log10_lr=result.log10_lr
        )
        for place, [result] in enumerate(results)
    ]
    with job.finishing() as db:
        analysis = _analysis(db, job)
        analysis.comparisons = comparisons
        _audit(db, "comparison.finished", analysis)


def _heard(job: Attempt, exhibits: Sequence[FrozenExhibit]) -> list[Recording]:
    """A damaged file fails the job, which can be tried again once the file is restored."""
    files = job.site.files
    return [each.recording(files.path(each.sha256)) for each in exhibits]


def _audit(db: Session, action: str, analysis: Analysis, **hashes: str) -> None:
    audit.record(db, None, action, analysis.id, analysis.case_id, number=analysis.number, **hashes)
