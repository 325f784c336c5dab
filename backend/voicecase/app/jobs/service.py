"""What features and users do with jobs."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from pydantic_core import to_jsonable_python
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, TooManyAttempts
from voicecase.app.jobs import states
from voicecase.app.jobs.registry import HANDLERS
from voicecase.app.jobs.tables import UNFINISHED, Job

MAX_UNFINISHED_EACH = 1000


def submit(
    db: Session,
    user: User | None,
    kind: str,
    arguments: Mapping[str, Any],
    *,
    title: str,
    case_id: UUID | None = None,
    link: str | None = None,
) -> Job:
    """Queue a job with this transaction. Admins see the title, so it holds no case content."""
    user_id = user.id if user else None
    theirs = select(func.count(Job.id)).filter_by(user_id=user_id, parent_id=None)
    if (db.scalar(theirs.where(Job.state.in_(UNFINISHED))) or 0) >= MAX_UNFINISHED_EACH:
        raise TooManyAttempts(
            f"You have {MAX_UNFINISHED_EACH:,} unfinished jobs. Wait for some, or cancel them."
        )
    job = Job(
        kind=kind,
        arguments=to_jsonable_python(arguments),
        title=title,
        link=link,
        user_id=user_id,
        case_id=case_id,
    )
    states.enqueue(db, job, kind)
    db.add(job)
    db.flush()
    return job


def cancel(db: Session, user: User, job: Job) -> None:
    if lock(db, job).state not in UNFINISHED:
        raise Conflict("This job has already ended.")
    states.stop(db, job, "cancelled", f"Cancelled by {user.name}.")
    audit.record(db, user, "job.cancelled", job.id, job.case_id, kind=job.kind)


def retry(db: Session, user: User, job: Job) -> None:
    if lock(db, job).state not in ("failed", "cancelled"):
        raise Conflict("Only a job that failed or was cancelled can be tried again.")
    if on_retry := HANDLERS[job.kind].on_retry:
        on_retry(db, job)
    job.error = job.started_at = job.finished_at = None
    states.enqueue(db, job, job.kind)
    audit.record(db, user, "job.retried", job.id, job.case_id, kind=job.kind)


def forget_case(db: Session, case_id: UUID) -> None:
    """Delete a case's jobs. Any that are running stop, and can store nothing more."""
    db.execute(select(Job.id).filter_by(case_id=case_id, parent_id=None).with_for_update()).all()
    db.execute(delete(Job).filter_by(case_id=case_id))


def forget(db: Session, job_id: UUID | None) -> None:
    """Delete the job of something that is being deleted, so that nobody is offered it again."""
    if job_id:
        db.execute(select(Job.id).filter_by(id=job_id).with_for_update()).all()
        db.execute(delete(Job).where((Job.id == job_id) | (Job.parent_id == job_id)))
