"""Claims queued jobs and runs them."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from uuid import uuid4

from sqlalchemy import func, select, update
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from voicecase.app.core.broker import QUEUES, Queue
from voicecase.app.core.errors import DISK_FULL, is_disk_full
from voicecase.app.core.site import Site
from voicecase.app.core.tables import now
from voicecase.app.jobs import recovery, states
from voicecase.app.jobs.attempt import Attempt, Superseded
from voicecase.app.jobs.registry import HANDLERS
from voicecase.app.jobs.tables import Job
from voicecase.app.storage.erasing import sweep_cache
from voicecase.app.storage.spare_space import release_spare_space
from voicecase.engine.errors import Refusal

log = logging.getLogger(__name__)


def run_queued(site: Site, queues: Sequence[Queue] = QUEUES, worker: str = "inline") -> None:
    """Run jobs in this process until none is queued."""
    while attempt := claim(site, queues, worker):
        run(attempt)


def claim(site: Site, queues: Sequence[Queue], worker: str) -> Attempt | None:
    """Take the oldest queued job. Of several workers that try, exactly one gets it."""
    oldest = (
        select(Job.id)
        .where(Job.state == "queued", Job.queue.in_(queues))
        .order_by(Job.created_at)
        .limit(1)
    )
    while True:
        with site.transaction() as db:
            job_id = db.scalar(oldest)
            if job_id is None:
                return None
            take = update(Job).where(Job.id == job_id, Job.state == "queued", Job.queue.in_(queues))
            take = take.values(
                state="running",
                token=uuid4(),
                worker=worker,
                attempts=Job.attempts + 1,
                heartbeat_at=now(),
                started_at=func.coalesce(Job.started_at, now().replace(tzinfo=None)),
            )
            if job := db.scalar(take.returning(Job)):
                return Attempt(site, job)


def run(attempt: Attempt) -> None:
    started, outcome = time.monotonic(), "done"
    fields: dict[str, object] = {"job": attempt.id, "step": attempt.step}
    try:
        with attempt.heartbeat():
            HANDLERS[attempt.step].work(attempt)
            if not attempt.ended:
                with attempt.finishing():
                    pass
    except Superseded:
        outcome = "superseded"
    except Exception as error:
        outcome = "failed"
        if not isinstance(error, Refusal):
            log.exception("a job met a fault", extra={"fields": fields})
        _settle(attempt, error)
    if outcome != "done":
        with suppress(OSError, SQLAlchemyError):  # housekeeping sweeps too
            sweep_cache(attempt.site)
    fields |= {"outcome": outcome, "duration_s": round(time.monotonic() - started, 2)}
    log.info("job step ended", extra={"fields": fields})


def _settle(attempt: Attempt, error: Exception) -> None:
    """If even this cannot be stored, the job goes stale and is recovered."""
    try:
        if is_disk_full(error):
            release_spare_space(attempt.site)
        with attempt.site.transaction() as db:
            job = states.hold(db, attempt.id, attempt.token)
            if job and isinstance(error, OperationalError) and not is_disk_full(error):
                recovery.try_again(db, job, "The database was unavailable")
            elif job:
                states.fail(db, job, _cause(error))
    except Exception:
        log.exception("a job's failure was not stored", extra={"fields": {"job": attempt.id}})


def _cause(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, MemoryError):
        return "The worker ran out of memory. Use less data or smaller settings."
    return f"An unexpected fault stopped this job ({type(error).__name__}: {error})."
