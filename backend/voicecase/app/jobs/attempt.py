"""One worker's try at one job: what a handler is given."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from sqlalchemy import update
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from voicecase.app.core.site import Site
from voicecase.app.core.tables import now
from voicecase.app.jobs import states
from voicecase.app.jobs.tables import Job
from voicecase.engine.run import usable_cores

if TYPE_CHECKING:
    from voicecase.pipeline.workspace import Workspace

REPORT_EVERY_S = 0.5
MOST_SHARES = 16
log = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


class Attempt:
    def __init__(self, site: Site, job: Job) -> None:
        self.site = site
        self.id = job.id
        self.step = job.step
        self.arguments = job.arguments
        self.user_id = job.user_id
        self.case_id = job.case_id
        self.token = job.token
        self.threads = site.settings.worker_threads or usable_cores()
        self.ended = False
        self._superseded = False
        self._report: dict[str, Any] = {}

    def progress(self, stage: str, done: int, total: int) -> None:
        """Only notes the figures: the heartbeat stores them."""
        if self._superseded:
            raise Superseded
        last = self._report
        since = last["stage_started_at"] if last.get("stage") == stage else now()
        self._report = {
            "stage": stage,
            "stage_started_at": since,
            "done": int(done),
            "total": int(total),
        }

    def workspace(self) -> "Workspace":
        from voicecase.pipeline.workspace import Workspace

        return Workspace(self.site.cache_folder, self.threads, self.progress, keeps_exhibits=True)

    def transaction(self) -> AbstractContextManager[Session]:
        """Commits only while this attempt owns the job."""
        return self._owning(None)

    def finishing(self) -> AbstractContextManager[Session]:
        """Stores the result and the job's success in one commit."""
        return self._owning(states.succeed)

    def fan_out(
        self, kind: str, parts: Sequence[Mapping[str, Any]], *, then: str, stage: str
    ) -> None:
        """End this step. The parts run on any worker, and then the job goes on with `then`."""
        with self._owning(lambda db, job: states.split(db, job, kind, parts, then, stage)):
            pass

    def share_out(self, kind: str, parts: int, *, then: str, stage: str) -> None:
        """Fan out into up to so many equal shares, each of which knows its `share`."""
        parts = min(MOST_SHARES, parts)
        shares = [{**self.arguments, "part": part, "parts": parts} for part in range(parts)]
        self.fan_out(kind, shares, then=then, stage=stage)

    @property
    def share(self) -> tuple[int, int]:
        """Which share this is, and of how many."""
        return self.arguments["part"], self.arguments["parts"]

    @contextmanager
    def _owning(self, end: Callable[[Session, Job], None] | None) -> Iterator[Session]:
        with self.site.transaction() as db:
            yield db
            job = states.hold(db, self.id, self.token)
            if job is None:
                raise Superseded
            if end:
                end(db, job)
        self.ended = self.ended or end is not None

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._beat, args=(stop,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _beat(self, stop: threading.Event) -> None:
        quiet_s = min(2.0, self.site.settings.job_stale_s / 6)
        stored, stored_at = self._report, time.monotonic()
        mine = update(Job).filter_by(id=self.id, token=self.token)
        while not stop.wait(min(REPORT_EVERY_S, quiet_s)) and not self._superseded:
            report = self._report
            if report is stored and time.monotonic() - stored_at < quiet_s:
                continue
            try:
                with self.site.engine.begin() as connection:
                    beat = mine.values(heartbeat_at=now(), **report)
                    self._superseded = not connection.execute(beat).rowcount
                stored, stored_at = report, time.monotonic()
            except SQLAlchemyError:
                log.warning("a heartbeat was not stored", extra={"fields": {"job": self.id}})
