import csv
from pathlib import Path

import pytest
from sqlalchemy import select

from tests.support.lab import ok
from tests.support.populations import import_population
from tests.support.studies import voices_manifest
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.conditions.service import preset_id
from voicecase.formats.tables.reading import write_csv
from voicecase.pipeline.studies import run

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lab(new_lab):
    return new_lab()


@pytest.fixture(scope="module")
def plan(lab, tmp_path_factory):
    manifest = voices_manifest(tmp_path_factory.mktemp("voices"), range(32), duration_s=9)
    population_id = import_population(lab, manifest)
    return {"kind": "sessions", "population_id": population_id, "systems": ["gmm-ubm"]}


@pytest.fixture(scope="module")
def finished(lab, plan):
    client = lab.client("practitioner")
    case = {"questioned": {"condition_id": str(preset_id("landline"))}}
    study = ok(client.post("/api/studies", json=plan | {"title": "#Phones <b>", "case": case}))
    assert client.get(f"/api/studies/{study['id']}/report").status_code == 409
    assert client.delete(f"/api/studies/{study['id']}").status_code == 409
    lab.run_jobs()
    return f"/api/studies/{study['id']}"


def test_the_preview_counts_and_a_plan_that_cannot_run_never_starts(lab, plan):
    client = lab.client("practitioner")
    counts = ok(client.post("/api/studies/preview", json=plan))["counts"]
    assert [counts[f"{role}_speakers"] for role in ("train", "development", "test")] == [11, 11, 10]
    before = ok(client.get("/api/studies"))["total"]
    for changes, words in (
        ({"kind": "mismatch"}, "no mismatch"),
        ({"systems": ["x"]}, "no system"),
    ):
        assert words in ok(client.post("/api/studies/preview", json=plan | changes))["refusal"]
        refused = client.post("/api/studies", json=plan | changes)
        assert refused.status_code == 422 and words in refused.json()["detail"]
    assert ok(client.get("/api/studies"))["total"] == before


def test_a_study_ends_in_a_report(lab, finished):
    reviewer = lab.client("reviewer")
    study = ok(reviewer.get(finished))
    assert study["status"] == "finished", study["failure"]
    result = ok(reviewer.get(f"{finished}/files/study.json"))
    assert result["settings"]["case"]["questioned"]["condition"]["name"] == "landline"
    report = ok(reviewer.get(f"{finished}/report"))
    assert report["subtitle"] == "#Phones <b>"
    assert report["sections"][0]["blocks"][0]["value"] in study["finding"]
    assert reviewer.get(f"{finished}/report.pdf").content.startswith(b"%PDF")
    assert b"<svg" in reviewer.get(f"{finished}/figures/accuracy-and-precision.svg").content
    assert reviewer.get(f"{finished}/files/system.zip").status_code == 404
    assert reviewer.get(f"{finished}/figures/none.png").status_code == 404
    with lab.site.transaction() as db:
        actions = set(db.scalars(select(AuditEvent.action)))
    assert {"study.started", "study.finished", "study_report.downloaded"} <= actions


def test_who_may_start_and_delete(lab, plan, finished):
    assert lab.client("reviewer").post("/api/studies", json=plan).status_code == 403
    assert lab.client().get(finished).status_code == 401
    assert lab.client("practitioner", username="other").delete(finished).status_code == 403
    assert ok(lab.client("admin").get(finished))["can_delete"]


def test_a_cancelled_study_fans_out_again_on_its_frozen_selection(lab, plan, monkeypatch):
    shares, run_trainings = [], run.run_trainings
    monkeypatch.setattr(run, "run_trainings", lambda *a: shares.append(a[2:]) or run_trainings(*a))
    client, admin = lab.client("practitioner"), lab.client("admin")
    own = {"kind": "enough-data", "draws": 2, "speech": [3], "training_speakers": [10]}
    study = ok(client.post("/api/studies", json=plan | own))
    address, job = f"/api/studies/{study['id']}", f"/api/jobs/{study['job_id']}"
    ok(client.post(f"{job}/cancel"))
    assert ok(client.get(address))["status"] == "failed"
    population = f"/api/populations/{plan['population_id']}"
    recording = ok(admin.post(f"{population}/search", json={}))["items"][0]
    ok(admin.patch(f"/api/population-recordings/{recording['id']}", json={"session": "9"}))
    ok(client.post(f"{job}/retry"))
    lab.run_jobs()
    assert sorted(shares) == [(0, 3), (1, 3), (2, 3)]
    inputs = ok(client.get(f"{address}/files/study.json"))["inputs"]
    assert {each["name"]: each["session"] for each in inputs}[recording["name"]] != "9"

    files = set(lab.site.files.hashes())
    assert client.delete(address).status_code == 204
    assert client.get(address).status_code == client.get(job).status_code == 404
    assert len(files - set(lab.site.files.hashes())) == 3


def test_a_withdrawal_lists_the_study_and_stops_work_on_that_speaker(lab, plan, finished):
    client, admin = lab.client("practitioner"), lab.client("admin")
    waiting = f"/api/studies/{ok(client.post('/api/studies', json=plan))['id']}"
    address = f"/api/populations/{plan['population_id']}/withdrawals"
    uses = ok(admin.post(address, json={"speaker": "voice-010"}))["uses"]
    assert {f"/api{use['link']}" for use in uses} == {finished, waiting}
    lab.run_jobs()
    assert "has been withdrawn" in ok(client.get(waiting))["failure"]
    assert ok(client.get(finished))["withdrawn_speakers"] == 1
    ok(client.get(f"{finished}/report"))


def test_a_reviewer_is_shown_no_name_from_the_population(lab, tmp_path):
    manifest = voices_manifest(tmp_path, range(100, 133), duration_s=9)
    header, *rows = csv.reader(manifest.read_text().splitlines())
    for row in rows:
        name = f"Hush-{Path(row[0]).name}"
        (tmp_path / row[0]).rename(tmp_path / name)
        row[:2] = name, f"Hush{row[1]}"
    manifest.write_bytes(write_csv(header, rows))
    left_out = {"attribute": "speaker", "values": [rows[0][1]], "exclude": True}
    plan = {
        "kind": "mismatch",
        "population_id": import_population(lab, manifest, "Hidden"),
        "filter": {"rules": [left_out]},
        "systems": ["gmm-ubm"],
        "case": {"questioned": {"condition_id": str(preset_id("landline"))}},
    }
    client, reviewer = lab.client("practitioner"), lab.client("reviewer")
    url = f"/api/studies/{ok(client.post('/api/studies', json=plan))['id']}"
    lab.run_jobs()
    files = [f"/files/{name}" for name in ok(client.get(url))["downloads"]]
    assert "Hush" in client.get(f"{url}/report").text and len(files) > 2
    for part in ("", "/report", *files):
        assert "Hush" not in reviewer.get(url + part).raise_for_status().text, part
