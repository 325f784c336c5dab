import errno
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update
from sqlalchemy.exc import OperationalError

from tests.support.handlers import stored, submit
from voicecase.app.core.broker import QUEUES
from voicecase.app.core.tables import now
from voicecase.app.jobs import recovery
from voicecase.app.jobs import service as jobs
from voicecase.app.jobs.registry import HANDLERS, Handler
from voicecase.app.jobs.runner import claim, run, run_queued
from voicecase.app.jobs.tables import Job


def go_stale(site):
    with site.transaction() as db:
        db.execute(update(Job).values(heartbeat_at=now() - timedelta(hours=1)))
    recovery.recover_stale(site)


def test_a_result_and_its_success_are_stored_together(lab):
    job = submit(lab.site, "test.store", n=1)
    lab.run_jobs()
    assert (lab.job(job).state, stored(lab.site)) == ("succeeded", [{"n": 1}])


def test_a_job_is_queued_only_if_its_transaction_commits(site):
    with pytest.raises(ZeroDivisionError), site.transaction() as db:
        jobs.submit(db, None, "test.store", {}, title="Test")
        raise ZeroDivisionError
    assert claim(site, QUEUES, "worker") is None


def test_a_refusal_fails_the_job_with_its_cause_and_stores_nothing(lab):
    job = submit(lab.site, "test.store", refuse="Too little speech.")
    lab.run_jobs()
    assert (lab.job(job).state, lab.job(job).error) == ("failed", "Too little speech.")
    assert stored(lab.site) == []
    assert stored(lab.site, "test.failed") == [{"state": "failed", "error": "Too little speech."}]


@pytest.mark.parametrize(
    ("error", "cause", "runs"),
    [
        (OSError(errno.ENOSPC, "No space"), "disk is full", 1),
        (MemoryError(), "out of memory", 1),
        (ValueError("odd\0 \ud800"), "ValueError: odd", 1),
        (OperationalError("", {}, Exception()), "unavailable, in each of 3 attempts", 3),
    ],
)
def test_a_fault_is_named_and_only_a_passing_one_is_tried_again(
    lab, monkeypatch, caplog, error, cause, runs
):
    caplog.set_level("CRITICAL")  # pytest-xdist cannot carry a logged surrogate
    tries = []

    def work(job):
        tries.append(job.id)
        raise error

    monkeypatch.setitem(HANDLERS, "test.fault", Handler(work, "long", None, None))
    job = submit(lab.site, "test.fault")
    lab.run_jobs()
    assert cause in lab.job(job).error
    assert len(tries) == runs


def test_racing_workers_run_each_job_and_part_once(lab):
    for n in range(10):
        submit(lab.site, "test.store", n=n)
    whole = submit(lab.site, "test.split", parts=[{"n": n} for n in range(10, 30)])
    run(claim(lab.site, ["long"], "first"))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: run_queued(lab.site, worker=str(n)), range(6)))
    results = stored(lab.site)
    assert sorted(each["n"] for each in results if "n" in each) == list(range(30))
    assert results.count({"joined": 20}) == 1
    assert lab.job(whole).state == "succeeded"


def test_a_job_waits_for_its_parts_without_holding_a_worker(lab):
    job = submit(lab.site, "test.split", parts=[{"n": 1}, {"n": 2}])
    run_queued(lab.site, ["long"])
    assert (lab.job(job).state, stored(lab.site)) == ("waiting", [])
    lab.run_jobs()
    assert stored(lab.site)[2:] == [{"joined": 2}]


def test_a_job_with_no_parts_goes_straight_on(lab):
    submit(lab.site, "test.split", parts=[])
    lab.run_jobs()
    assert stored(lab.site) == [{"joined": 0}]


def test_a_failed_part_fails_the_whole_job_once(lab):
    job = submit(lab.site, "test.split", parts=[{"refuse": "Unreadable."}] * 3)
    lab.run_jobs()
    assert (lab.job(job).state, lab.job(job).error) == ("failed", "Unreadable.")
    assert len(stored(lab.site, "test.failed")) == 1
    assert stored(lab.site) == []


@pytest.mark.parametrize("late_first", [True, False])
def test_a_stalled_worker_cannot_write_after_its_job_was_given_away(lab, late_first):
    job = submit(lab.site, "test.store", n=1)
    stalled = claim(lab.site, QUEUES, "stalled")
    stalled.arguments = {"n": "late"}
    go_stale(lab.site)
    fresh = claim(lab.site, QUEUES, "fresh")
    for attempt in (stalled, fresh) if late_first else (fresh, stalled):
        run(attempt)
    assert (lab.job(job).state, stored(lab.site)) == ("succeeded", [{"n": 1}])


def test_a_healthy_job_is_left_with_its_worker(lab):
    job = submit(lab.site, "test.store")
    claim(lab.site, QUEUES, "worker")
    recovery.recover_stale(lab.site)
    assert lab.job(job).state == "running"


def test_a_job_is_sent_again_a_bounded_number_of_times(lab):
    job = submit(lab.site, "test.store")
    claims = 0
    while claim(lab.site, QUEUES, "doomed"):
        claims += 1
        go_stale(lab.site)
    assert (claims, lab.job(job).state) == (3, "failed")


def test_orderly_stops_never_use_up_a_jobs_attempts(lab):
    job = submit(lab.site, "test.store")
    for _ in range(5):
        claim(lab.site, QUEUES, "worker")
        recovery.recover_from(lab.site, "worker", crashed=False)
    assert (lab.job(job).state, lab.job(job).attempts) == ("queued", 0)
