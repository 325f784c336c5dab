"""Every change of a job's state. Callers hold the job's lock, taken after its parent's."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal
from uuid import UUID

from pydantic_core import to_jsonable_python
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from voicecase.app.audit import service as audit
from voicecase.app.core.database import after_commit, lock
from voicecase.app.core.errors import NotFound
from voicecase.app.core.site import site_of
from voicecase.app.core.tables import now
from voicecase.app.jobs.registry import HANDLERS
from voicecase.app.jobs.tables import Job


def hold(db: Session, job_id: UUID, token: UUID | None) -> Job | None:
    """Lock a running job, if the attempt with this token still owns it."""
    job = db.get(Job, job_id)
    try:
        if job and job.parent_id and (parent := db.get(Job, job.parent_id)):
            lock(db, parent)
        return job if job and lock(db, job).state == "running" and job.token == token else None
    except NotFound:
        return None


def enqueue(db: Session, job: Job, step: str) -> None:
    job.step, job.queue, job.attempts = step, HANDLERS[step].queue, 0
    requeue(db, job)


def requeue(db: Session, job: Job) -> None:
    job.state, job.token, job.worker = "queued", None, None
    job.stage, job.stage_started_at, job.done, job.total = None, None, 0, 0
    broker, queue = site_of(db).broker, job.queue
    after_commit(db, lambda: broker.wake(queue))


def split(
    db: Session, job: Job, kind: str, parts: Sequence[Mapping[str, Any]], then: str, stage: str
) -> None:
    if not parts:
        enqueue(db, job, then)
        return
    job.state, job.token, job.worker, job.step = "waiting", None, None, then
    job.stage, job.stage_started_at, job.done, job.total = stage, now(), 0, len(parts)
    for arguments in parts:
        part = Job(
            kind=kind,
            arguments=to_jsonable_python(arguments),
            title=job.title,
            user_id=job.user_id,
            case_id=job.case_id,
            parent_id=job.id,
            created_at=job.created_at,  # its place in the queue
        )
        enqueue(db, part, kind)
        db.add(part)


def succeed(db: Session, job: Job) -> None:
    if job.parent_id is None:
        _end(job, "succeeded")
        return
    parent = db.get_one(Job, job.parent_id)
    db.delete(job)
    parent.done += 1
    if db.scalar(select(Job.id).filter_by(parent_id=parent.id).limit(1)) is None:
        enqueue(db, parent, parent.step)


def fail(db: Session, job: Job, cause: str) -> None:
    """A failed part fails the whole job."""
    whole = db.get_one(Job, job.parent_id) if job.parent_id else job
    stop(db, whole, "failed", cause)
    audit.record(db, None, "job.failed", whole.id, whole.case_id, kind=whole.kind)


def stop(db: Session, job: Job, state: Literal["failed", "cancelled"], cause: str) -> None:
    db.execute(delete(Job).filter_by(parent_id=job.id))
    _end(job, state)
    job.error = cause.replace("\0", "").encode(errors="replace").decode()[:4000]
    if (handler := HANDLERS.get(job.kind)) and handler.on_failure:
        handler.on_failure(db, job)


def _end(job: Job, state: Literal["succeeded", "failed", "cancelled"]) -> None:
    job.state, job.token, job.finished_at = state, None, now()
