"""Job handlers whose pace a test controls. Each stores its result as an audit event."""

import os
import signal
import time
from pathlib import Path

from sqlalchemy import select

from voicecase.app.audit import service as audit
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.jobs import service as jobs
from voicecase.app.jobs.registry import HANDLERS, handler
from voicecase.app.workflow import tasks  # noqa: F401 (registers the handler that reads exhibits)
from voicecase.engine.errors import Refusal

IN_WORKERS = os.pathsep.join(
    [str(Path(__file__).with_name("with_handlers")), str(Path(__file__).parents[2])]
)
"""As PYTHONPATH, this gives these handlers to every process that a test starts."""


def submit(site, kind, user=None, case_id=None, **arguments):
    with site.transaction() as db:
        return jobs.submit(db, user, kind, arguments, title="Test", case_id=case_id, link="/x").id


def stored(site, action="test.stored"):
    with site.transaction() as db:
        query = select(AuditEvent.details).filter_by(action=action).order_by(AuditEvent.number)
        return list(db.scalars(query))


def open_gate(site):
    (site.folder / "gate").touch()


def _failed(db, job):
    audit.record(db, None, "test.failed", state=job.state, error=job.error)


def _retried(db, job):
    audit.record(db, None, "test.retried")


HOOKS = {"on_failure": _failed, "on_retry": _retried}


@handler("test.store", queue="short", **HOOKS)
def store(job):
    with job.finishing() as db:
        audit.record(db, None, "test.stored", **job.arguments)
        if "refuse" in job.arguments:
            raise Refusal(job.arguments["refuse"])
        if "fault" in job.arguments:
            raise ValueError(job.arguments["fault"])


@handler("test.gated", queue="long", **HOOKS)
def gated(job):
    """Runs until the gate is opened. Its stage names its process."""
    while not (job.site.folder / "gate").exists():
        job.progress(f"Process {os.getpid()}", 1, 4)
        time.sleep(0.05)
    store(job)


@handler("test.reading", queue=HANDLERS["exhibits.read"].queue)
def reading(job):
    gated(job)


@handler("test.crash", queue="long", **HOOKS)
def crash(job):
    os.kill(os.getpid(), signal.SIGKILL)


@handler("test.split", queue="long", **HOOKS)
def split(job):
    kind = job.arguments.get("part", "test.store")
    job.fan_out(kind, job.arguments["parts"], then="test.join", stage="Parts")


@handler("test.join", queue="long")
def join(job):
    with job.finishing() as db:
        audit.record(db, None, "test.stored", joined=len(job.arguments["parts"]))
