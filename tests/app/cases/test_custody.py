"""What a purge leaves, what can race with it, and who else could have opened a case."""

import os
import random
import subprocess
import sys

import pytest

from tests.support.cases import open_case, reference_of
from tests.support.exhibits import colleague, read_exhibit
from tests.support.lab import ok
from tests.support.reports import CaseReport
from voicecase.app.backups.verify import verify
from voicecase.app.reviews import review
from voicecase.app.storage.file_store import FileStore
from voicecase.app.storage.housekeeping import tidy
from voicecase.pipeline.cache import Cache


def purge(client, case_id):
    ok(client.post(f"/api/cases/{case_id}/close"))
    ok(
        client.post(
            f"/api/cases/{case_id}/purge", json={"reference": reference_of(client, case_id)}
        )
    )


def test_no_text_of_a_purged_case_stays_in_the_data_folder(new_lab):
    lab, chance = new_lab(services="embedded"), random.Random(0)
    client = lab.client("practitioner")
    words = ["Kowalski" if number % 3 else "Nowak" for number in range(24)]
    cases = [open_case(client, title=word * chance.randint(1, 20))["id"] for word in words]
    for case_id, word in zip(cases, words, strict=True):
        CaseReport(client, case_id).start(no_evaluation_reason=word * chance.randint(1, 200))
    with lab.site.engine.connect() as reader:  # as a backup is
        reader.exec_driver_sql("BEGIN")
        reader.exec_driver_sql("SELECT * FROM cases").all()
        purge(client, cases[1])
    tidy(lab.site)
    assert not (lab.site.scratch_folder / "scrub").exists()
    for case_id, word in list(zip(cases, words, strict=True))[2:]:
        if word == "Kowalski":
            purge(client, case_id)
    held = b"".join(path.read_bytes() for path in lab.site.folder.glob("voicecase.sqlite*"))
    assert b"Nowak" in held and b"Kowalski" not in held


@pytest.mark.parametrize("target", ["exhibit", "sound"])
def test_an_upload_is_not_stored_in_a_case_that_was_purged_meanwhile(
    lab, practitioner, monkeypatch, shared, target
):
    case_id, put = open_case(practitioner)["id"], FileStore.put

    def slow_put(*arguments):
        monkeypatch.undo()
        stored = put(*arguments)
        purge(lab.client("practitioner"), case_id)
        return stored

    monkeypatch.setattr(FileStore, "put", slow_put)
    url, fields = {
        "exhibit": (f"/api/cases/{case_id}/exhibits", {"side": "known"}),
        "sound": (f"/api/sounds?case_id={case_id}", {"kind": "noise"}),
    }[target]
    file = "a.wav", (shared / "containers/source-6s.wav").read_bytes()
    answer = practitioner.post(url, data=fields, files={"file": file})
    assert (answer.status_code, "was purged" in answer.text) == (422, True)
    assert not list(lab.site.files.hashes())


@pytest.fixture
def sent(practitioner, reviewer):
    report = CaseReport(practitioner, open_case(practitioner)["id"]).start()
    ok(report.send(reviewer))
    return report


@pytest.mark.parametrize("moment", ["logo_of", "document_pdf"])
def test_a_report_that_is_withdrawn_as_it_is_approved_leaves_nothing(
    lab, sent, reviewer, monkeypatch, moment
):
    step = getattr(review, moment)

    def withdrawing(*arguments):
        sent.client.post(f"{sent.url}/withdraw")
        return step(*arguments)

    monkeypatch.setattr(review, moment, withdrawing)
    assert sent.act(reviewer, "approve").status_code == 409
    assert not list(lab.site.files.hashes())


APPROVE_AND_DIE = """
import os, sys
from tests.support.lab import Lab
from voicecase.app.reviews import review
from voicecase.app.core.settings import Settings
review._remark = lambda *_: os._exit(9)
Lab(Settings()).client("reviewer").post(sys.argv[1], json={"revision": int(sys.argv[2])})
"""


def test_a_server_that_is_killed_in_an_approval_leaves_no_pdf_past_the_purge(lab, sent):
    command = [
        sys.executable,
        "-c",
        APPROVE_AND_DIE,
        f"{sent.url}/approve",
        str(sent.now["revision"]),
    ]
    server = subprocess.run(command, env=os.environ | lab.site.settings.environment(), check=False)
    assert (server.returncode, len(list(lab.site.files.hashes()))) == (9, 1)
    ok(sent.client.post(f"{sent.url}/withdraw"))
    purge(sent.client, sent.case_id)
    assert not list(lab.site.files.hashes())
    assert verify(lab.site).faults() == []


def test_a_reset_of_a_members_password_shows_in_the_case(lab, admin, practitioner):
    case_id, other = open_case(practitioner)["id"], open_case(practitioner)["id"]
    member = colleague(lab, case_id, "practitioner")
    ok(admin.put(f"/api/users/{member.user_id}/password", json={"password": "a temporary one"}))
    [notice] = ok(practitioner.get(f"/api/cases/{case_id}"))["password_resets"]
    assert (notice["of"], notice["by"]) == ("Colleague", "Admin")
    event = ok(practitioner.get(f"/api/cases/{case_id}/history"))["items"][0]
    assert (event["actor_name"], event["description"]) == (
        "Admin",
        "Member password reset: Colleague",
    )
    assert ok(practitioner.get(f"/api/cases/{other}"))["password_resets"] == []


def test_the_trail_names_what_changed(admin, practitioner):
    change = {"name": "Practitioner", "roles": ["practitioner", "reviewer"], "active": True}
    ok(admin.put(f"/api/users/{practitioner.user_id}", json=change))
    population = ok(admin.post("/api/populations", json={"name": "Calls"}))["id"]
    ok(admin.put(f"/api/populations/{population}", json={"name": "Calls", "consent": "Signed"}))
    assert [each["description"] for each in ok(admin.get("/api/audit"))["items"][:3]] == [
        "Population edited: Calls (consent from nothing to “Signed”)",
        "Population created: Calls",
        "Account changed: Practitioner (roles from “practitioner” to “practitioner, reviewer”)",
    ]
    assert ok(admin.get("/api/audit?search=calls"))["total"] == 2


def test_population_audio_with_a_cases_noise_goes_with_the_case(lab, practitioner, shared):
    case_id, cache = open_case(practitioner)["id"], Cache(lab.site.cache_folder)
    call = read_exhibit(lab, practitioner, case_id, shared / "markings/call.wav")
    shelf = cache.of_recordings([ok(practitioner.get(call))["sha256"], "a" * 64])
    shelf.put("simulated", {})
    purge(practitioner, case_id)
    assert cache.sources() == set()
    shelf.put("by a job that had yet to stop", {})
    tidy(lab.site)
    assert cache.sources() == set()
