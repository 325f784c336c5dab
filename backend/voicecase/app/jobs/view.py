"""A job as one user may see it."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.cases.tables import Case
from voicecase.app.core.tables import now
from voicecase.app.jobs import access
from voicecase.app.jobs.schemas import JobOut
from voicecase.app.jobs.tables import UNFINISHED, Job

_ENOUGH_TO_ESTIMATE_S = 2.0


def present(db: Session, user: User, job: Job) -> JobOut:
    view = JobOut.model_validate(job)
    view.user_name = job.user.name if job.user else None
    view.can_cancel = job.state in UNFINISHED and access.may_cancel(db, user, job)
    view.can_retry = job.state in ("failed", "cancelled") and access.may_retry(db, user, job)
    if job.state in UNFINISHED and job.total and job.stage_started_at:
        view.fraction = min(1.0, (job.done + _parts_under_way(db, job)) / job.total)
        elapsed_s = (now() - job.stage_started_at).total_seconds()
        if 0 < view.fraction < 1 and elapsed_s > _ENOUGH_TO_ESTIMATE_S:
            view.remaining_s = elapsed_s * (1 - view.fraction) / view.fraction
    if not access.may_read_details(db, user, job):
        view.link = view.stage = None
        view.error = view.error and "Only those who work on the case can read the cause."
    elif user.roles == ["reviewer"]:  # it may name a population's speakers
        view.error = view.error and "Only practitioners and lab admins can read the cause."
    if job.case_id and access.may_read_details(db, user, job):
        view.case_reference = db.get_one(Case, job.case_id).reference
    return view


def _parts_under_way(db: Session, job: Job) -> float:
    if job.state != "waiting":
        return 0
    parts = db.execute(select(Job.done, Job.total).where(Job.parent_id == job.id, Job.total > 0))
    return sum(done / total for done, total in parts)
