from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from sqlalchemy import func, select, update

from tests.support.cases import open_case
from tests.support.handlers import stored, submit
from tests.support.lab import ok
from voicecase.app.core.broker import QUEUES
from voicecase.app.core.errors import TooManyAttempts
from voicecase.app.core.tables import now
from voicecase.app.jobs import service
from voicecase.app.jobs.runner import claim, run
from voicecase.app.jobs.tables import Job


@pytest.fixture
def owner(lab):
    return lab.log_in("practitioner")[0]


def test_a_cancelled_job_stores_nothing_and_can_be_tried_again(lab, owner, practitioner):
    job = submit(lab.site, "test.store", owner, n=1)
    attempt = claim(lab.site, QUEUES, "worker")
    assert practitioner.post(f"/api/jobs/{job}/retry").status_code == 409
    assert ok(practitioner.post(f"/api/jobs/{job}/cancel"))["state"] == "cancelled"
    run(attempt)
    assert stored(lab.site) == []
    assert stored(lab.site, "test.failed")[0]["state"] == "cancelled"

    assert ok(practitioner.post(f"/api/jobs/{job}/retry"))["error"] is None
    lab.run_jobs()
    assert (stored(lab.site), stored(lab.site, "test.retried")) == ([{"n": 1}], [{}])
    assert practitioner.post(f"/api/jobs/{job}/cancel").status_code == 409


def test_cancelling_a_job_stops_its_parts(lab, owner, practitioner):
    job = submit(lab.site, "test.split", owner, parts=[{"n": 1}, {"n": 2}])
    run(claim(lab.site, QUEUES, "worker"))
    part = claim(lab.site, QUEUES, "worker")
    ok(practitioner.post(f"/api/jobs/{job}/cancel"))
    run(part)
    lab.run_jobs()
    assert stored(lab.site) == []


def test_progress_adds_up_the_parts_and_estimates_the_time_left(lab, owner, practitioner):
    job = submit(lab.site, "test.split", owner, parts=[{}, {}])
    for _ in range(2):
        run(claim(lab.site, QUEUES, "worker"))
    with lab.site.transaction() as db:
        db.execute(update(Job).filter_by(parent_id=job).values(done=1, total=2))
        db.execute(update(Job).values(stage_started_at=now() - timedelta(hours=3)))
    [shown] = ok(practitioner.get("/api/jobs"))["items"]
    assert (shown["stage"], shown["fraction"]) == ("Parts", 0.75)
    assert shown["remaining_s"] == pytest.approx(3600, abs=60)


def test_only_its_owner_or_an_admin_steers_a_job(lab, owner, reviewer, admin):
    job = submit(lab.site, "test.store", owner)
    assert ok(reviewer.get("/api/jobs"))["total"] == 0
    assert reviewer.post(f"/api/jobs/{job}/cancel").status_code == 403
    assert ok(admin.post(f"/api/jobs/{job}/cancel"))["state"] == "cancelled"


def test_a_cases_job_shows_its_cause_only_to_those_on_the_case(
    lab, owner, practitioner, reviewer, admin
):
    case_id = UUID(open_case(practitioner)["id"])
    job = submit(lab.site, "test.store", owner, case_id, refuse="suspect.wav is silent.")
    lab.run_jobs()
    assert "suspect" in ok(practitioner.get(f"/api/jobs/{job}"))["error"]
    assert reviewer.get(f"/api/jobs/{job}").status_code == 404
    listed = admin.get("/api/jobs")
    assert "suspect" not in listed.text
    assert ok(listed)["items"][0]["link"] is None
    assert admin.post(f"/api/jobs/{job}/retry").status_code == 403


def test_forgetting_a_case_removes_its_jobs_even_in_mid_run(lab):
    case = uuid4()
    submit(lab.site, "test.split", case_id=case, parts=[{"n": 1}, {"n": 2}])
    run(claim(lab.site, QUEUES, "worker"))
    part = claim(lab.site, QUEUES, "worker")
    with lab.site.transaction() as db:
        service.forget_case(db, case)
    run(part)
    with lab.site.transaction() as db:
        assert db.scalar(select(func.count(Job.id))) == 0
    assert stored(lab.site) == []


def test_one_person_cannot_queue_without_limit(site, owner, monkeypatch):
    monkeypatch.setattr(service, "MAX_UNFINISHED_EACH", 1)
    submit(site, "test.store", owner)
    with pytest.raises(TooManyAttempts, match="unfinished jobs"):
        submit(site, "test.store", owner)
