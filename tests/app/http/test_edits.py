"""A form that was opened before a colleague's save keeps both people's changes."""

import pytest

from tests.support.cases import DETAILS, open_case
from tests.support.exhibits import read_exhibit
from tests.support.lab import ok
from tests.support.reports import CaseReport
from tests.support.voices import SUSPECT, spoken


@pytest.fixture(params=["case", "exhibit", "report", "account", "population", "laboratory"])
def form(request, lab, practitioner, admin, tmp_path):
    """Who saves, where, what they saw, how to read it again, and two fields with new values."""
    client, kind = practitioner, request.param
    if kind == "case":
        url, seen = f"/api/cases/{open_case(client)['id']}", DETAILS
        return client, url, seen, lambda: ok(client.get(url)), "title", {"reference": "New"}
    if kind == "exhibit":
        url = read_exhibit(
            lab, client, open_case(client)["id"], spoken(tmp_path / "a.wav", SUSPECT, 1, 3)
        )
        seen = {"side": "questioned", "reference": "", "recorded_on": None}
        theirs = {"recorded_on": "2026-01-02"}
        return client, url, seen, lambda: ok(client.get(url)), "reference", theirs
    if kind == "report":
        report = CaseReport(client, open_case(client)["id"]).start()
        seen = {name: report.now[name] for name in ("revision", "remarks", "background")}
        return client, report.url, seen, lambda: report.now, "remarks", {"background": "Theirs"}
    if kind == "account":
        seen = {"name": "Practitioner", "roles": ["practitioner"], "active": True}

        def read():
            return next(
                u for u in ok(admin.get("/api/users"))["items"] if u["id"] == client.user_id
            )

        return admin, f"/api/users/{client.user_id}", seen, read, "name", {"active": False}
    if kind == "population":
        seen, theirs = {"name": "Men", "consent": ""}, {"consent": "Written"}
        url = f"/api/populations/{ok(admin.post('/api/populations', json=seen))['id']}"
    else:
        url, theirs = "/api/laboratory", {"address": "1 Quay"}
        saved = ok(admin.put(url, json={"name": "Unit", "scale": {}}))
        seen = {name: saved[name] for name in ("name", "address", "scale")}
    return admin, url, seen, lambda: ok(admin.get(url)), "name", theirs


def test_changes_to_other_fields_are_merged_and_to_one_field_are_a_conflict(form):
    client, url, seen, read, field, theirs = form

    def save(changes, seen=seen):
        return client.put(url, json=seen | changes | {"seen": seen})

    ok(save(theirs))
    ok(save({field: "First"}))
    ok(save({field: "First"}))
    assert read().items() >= (theirs | {field: "First"}).items()

    clash = save({field: "Second"})
    assert clash.status_code == 409 and "to “First”" in clash.json()["detail"]
    assert read()[field] == clash.json()["current"][field] == "First"
    ok(save({field: "Second"}, seen | {field: "First"}))
    assert read().items() >= (theirs | {field: "Second"}).items()


def test_a_reference_is_used_once_among_the_cases_that_one_can_read(lab, practitioner):
    open_case(practitioner, reference="AB 1")
    again = DETAILS | {"reference": "ab 1"}
    assert "already" in practitioner.post("/api/cases", json=again).json()["detail"]
    other = f"/api/cases/{open_case(practitioner)['id']}"
    assert practitioner.put(other, json=again).status_code == 409
    ok(lab.client("practitioner", username="stranger").post("/api/cases", json=again))


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"kind": "resample", "sample_rate_hz": 8}, "sample rate (Hz): it must be 4,000 or more"),
        ({"kind": "resample", "sample_rate_hz": "x"}, "it must be a whole number"),
        ({"kind": "resample"}, "it is needed"),
    ],
)
def test_a_bad_value_is_explained_in_our_words(admin, step, words):
    detail = admin.post("/api/conditions", json={"name": "A", "steps": [step]}).json()["detail"]
    assert detail.startswith("Steps: step 1, ") and detail.endswith(words)


def test_a_speaker_is_not_renamed_over_a_colleagues_name(practitioner):
    case = open_case(practitioner)
    speaker = case["speakers"][0]
    url, seen = f"/api/cases/{case['id']}/speakers/{speaker['id']}", {"name": speaker["name"]}
    ok(practitioner.put(url, json={"name": "First", "seen": seen}))
    assert practitioner.put(url, json={"name": "Second", "seen": seen}).status_code == 409
