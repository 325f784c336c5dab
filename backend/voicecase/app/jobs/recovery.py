"""Takes jobs back from workers that died or stalled."""

import logging
from datetime import timedelta

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from voicecase.app.core.site import Site, site_of
from voicecase.app.core.tables import now
from voicecase.app.jobs import states
from voicecase.app.jobs.tables import Job

log = logging.getLogger(__name__)


def recover_stale(site: Site) -> set[str | None]:
    """Give the names of the workers that have fallen silent."""
    return _recover(site, Job.heartbeat_at < now() - timedelta(seconds=site.settings.job_stale_s))


def recover_from(site: Site, worker: str, *, crashed: bool) -> None:
    """An orderly stop does not count against the job's attempts."""
    _recover(site, Job.worker == worker, counts=crashed)


def _recover(site: Site, which: ColumnElement[bool], counts: bool = True) -> set[str | None]:
    with site.transaction() as db:
        lost = db.execute(
            select(Job.id, Job.token, Job.worker).where(Job.state == "running", which)
        ).all()
    for job_id, token, _ in lost:
        with site.transaction() as db:
            if job := states.hold(db, job_id, token):
                if counts:
                    log.warning("a job lost its worker", extra={"fields": {"job": job_id}})
                else:
                    job.attempts -= 1
                try_again(db, job, "The worker stopped, perhaps for lack of memory")
    return {worker for _, _, worker in lost}


def try_again(db: Session, job: Job, cause: str) -> None:
    if job.attempts < site_of(db).settings.job_attempts:
        states.requeue(db, job)
    else:
        states.fail(db, job, f"{cause}, in each of {job.attempts} attempts. Tell the lab admin.")
