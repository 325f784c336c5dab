"""Who may see and steer a job.

A case's jobs follow the case. An admin sees that they exist, to keep the machines running, but
never their cause of failure or link. Jobs outside any case are open to all to see.
"""

from collections.abc import Callable
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.cases.access import may_edit, may_read
from voicecase.app.cases.tables import Case
from voicecase.app.core.errors import Forbidden, NotFound
from voicecase.app.jobs.tables import Job


def may_read_details(db: Session, user: User, job: Job) -> bool:
    return job.case_id is None or may_read(db, user, job.case_id)


def may_retry(db: Session, user: User, job: Job) -> bool:
    if job.case_id is None:
        return job.user_id == user.id or user.has("admin")
    case = db.get(Case, job.case_id)
    return case is not None and may_edit(db, user, case)


def may_cancel(db: Session, user: User, job: Job) -> bool:
    return user.has("admin") or may_retry(db, user, job)


def find_job(
    db: Session, user: User, job_id: UUID, may: Callable[[Session, User, Job], bool] | None = None
) -> Job:
    job = db.get(Job, job_id)
    if job is None or job.parent_id or not (user.has("admin") or may_read_details(db, user, job)):
        raise NotFound("No such job.")
    if may and not may(db, user, job):
        raise Forbidden("This job belongs to someone else, or to a case that you cannot change.")
    return job
