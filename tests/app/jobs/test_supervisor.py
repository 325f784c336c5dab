"""Real `voicecase serve` and Celery worker processes."""

import json
import os
import signal

import pytest

from tests.support.handlers import IN_WORKERS, open_gate, stored, submit
from tests.support.lab import ok
from tests.support.services import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(new_live):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", IN_WORKERS)
        yield new_live(job_attempts=2, log_level="info")


@pytest.fixture
def live(served):
    (served.site.folder / "gate").unlink(missing_ok=True)
    return served


def process_of(live, job):
    return int(wait_until(lambda: live.job(job).stage, "the job to start").split()[1])


def test_a_short_job_passes_a_long_one_which_can_then_be_cancelled(live):
    long = submit(live.site, "test.gated", n="long")
    process_of(live, long)
    assert live.wait_for_job(submit(live.site, "test.store")).state == "succeeded"
    admin = live.client("admin")
    assert ok(admin.get(f"/api/jobs/{long}"))["fraction"] == 0.25

    ok(admin.post(f"/api/jobs/{long}/cancel"))
    next_long = submit(live.site, "test.split", parts=[{}, {}])
    assert live.wait_for_job(next_long).state == "succeeded"
    assert {"n": "long"} not in stored(live.site)


def test_a_comparison_does_not_wait_for_a_long_exhibit_to_be_read(live):
    reading = submit(live.site, "test.reading")
    process_of(live, reading)
    assert live.wait_for_job(submit(live.site, "test.store")).state == "succeeded"
    assert live.job(reading).state == "running"
    open_gate(live.site)
    live.wait_for_job(reading)


def test_a_killed_worker_is_replaced_and_its_job_stored_once(live):
    job = submit(live.site, "test.gated", n="killed")
    os.kill(process_of(live, job), signal.SIGKILL)
    open_gate(live.site)
    assert (live.wait_for_job(job).state, live.job(job).attempts) == ("succeeded", 2)
    assert stored(live.site).count({"n": "killed"}) == 1


def test_a_job_that_kills_every_worker_fails_with_its_cause(live):
    assert "in each of 2 attempts" in live.wait_for_job(submit(live.site, "test.crash")).error


def test_logs_are_json_and_hold_no_case_content(live):
    job = live.wait_for_job(submit(live.site, "test.store", fault="Kowalski"))
    assert "Kowalski" in job.error
    ok(live.client("admin").get("/api/audit", params={"search": "Kowalski"}))
    log = live.log.read_text()
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert any(line.get("exception") == "ValueError" for line in lines)
    assert any(line.get("operation") == "list_audit_events" for line in lines)
    assert "Kowalski" not in log


def test_stopping_the_server_ends_its_workers_and_hands_their_jobs_back(live):
    job = submit(live.site, "test.gated", n="resumed")
    worker = process_of(live, job)
    live.server.terminate()
    assert live.server.wait() == 0
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
    assert live.job(job).state == "queued"

    open_gate(live.site)
    live.start()
    assert live.wait_for_job(job).state == "succeeded"
