"""A study's job: workers share the measuring, then the training, and one draws the conclusions."""

import math
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.audit import service as audit
from voicecase.app.core.tables import now
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.jobs.tables import Job
from voicecase.app.studies.service import find_study, frozen_study
from voicecase.app.studies.tables import StoredStudy, StudyFile
from voicecase.pipeline.studies import run
from voicecase.pipeline.studies.settings import Study
from voicecase.reports.studies.document import study_finding
from voicecase.reports.studies.tables import data_files

RECORDINGS_A_PART = 32


def _stored(db: Session, job: Job | Attempt) -> StoredStudy:
    return find_study(db, UUID(job.arguments["study_id"]))


def _study(job: Attempt, *, verify: bool = False) -> Study:
    with job.transaction() as db:
        return frozen_study(db, job.site, _stored(db, job), verify=verify)


def _failed(db: Session, job: Job) -> None:
    _stored(db, job).failure = job.error


def _retried(db: Session, job: Job) -> None:
    _stored(db, job).failure = None


@handler("studies.start", on_failure=_failed, on_retry=_retried)
def share_recordings(job: Attempt) -> None:
    study = _study(job, verify=True)
    parts = math.ceil((len(study.train) + len(study.test)) / RECORDINGS_A_PART)
    job.share_out("studies.prepare", parts, then="studies.check", stage="Measuring the recordings")


@handler("studies.prepare")
def measure_recordings(job: Attempt) -> None:
    run.prepare(_study(job), job.workspace(), *job.share)


@handler("studies.check")
def share_trainings(job: Attempt) -> None:
    parts = run.check(_study(job), job.workspace())
    job.share_out("studies.cells", parts, then="studies.finish", stage="Training and scoring")


@handler("studies.cells")
def run_trainings(job: Attempt) -> None:
    run.run_trainings(_study(job), job.workspace(), *job.share)


@handler("studies.finish")
def finish_study(job: Attempt) -> None:
    studied = run.conduct(_study(job, verify=True), job.workspace())
    files, finding = data_files(studied), study_finding(studied.result)
    with job.finishing() as db:
        hashes = {name: job.site.files.put(db, content).sha256 for name, content in files.items()}
        stored = _stored(db, job)
        stored.files += [StudyFile(name=name, sha256=sha256) for name, sha256 in hashes.items()]
        stored.finished_at, stored.finding = now(), f"{finding.label} {finding.value}."
        audit.record(db, None, "study.finished", stored.id, name=stored.title, kind=stored.kind)
