from uuid import UUID

import pytest

from tests.support.exhibits import colleague, new_case, read_exhibit
from tests.support.lab import ok
from voicecase.app.audit import service as audit
from voicecase.app.exhibits.service import plain_name


def traces(site):
    kept = (*site.cache_folder.rglob("*"), *site.files.folder.rglob("*"))
    return [path for path in kept if path.is_file() and path.suffix != ".lock"]


def test_details_are_recorded_and_can_be_corrected(lab, practitioner, case_id, shared):
    details = {"reference": "AB/1", "recorded_on": "2024-05-03", "language": "Polski", "style": ""}
    path = shared / "intake/silence.wav"
    url = read_exhibit(lab, practitioner, case_id, path, "known", **details)
    exhibit = ok(practitioner.get(url))
    assert exhibit | details | {"side": "known", "uploaded_by": "Practitioner"} == exhibit
    details |= {"side": "questioned", "style": "interview"}
    changed = ok(practitioner.put(url, json=details))
    assert changed.pop("speakers")[0]["speaker"] == "the speaker of interest"
    assert changed | {"speakers": exhibit["speakers"]} == exhibit | details
    future = practitioner.put(url, json=details | {"recorded_on": "2999-01-01"})
    assert "in the future" in future.json()["detail"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("C:\\calls\\通话 1.wav", "通话 1.wav"),
        ("../../a\0\n\u202e.wav", "a.wav"),
        ("/", "Unnamed recording"),
    ],
)
def test_a_name_is_only_a_name(given, kept):
    assert plain_name(given) == kept


def test_a_reviewer_looks_and_listens_and_a_stranger_sees_nothing(lab, practitioner, case_id, call):
    ok(practitioner.post(f"{call}/confirm", json={"channel": 1}))
    reviewer, stranger = colleague(lab, case_id, "reviewer"), lab.client("practitioner", "admin")
    for path in ("", "/audio", "/markings/1", "/tile?channel=1&level=0&index=0", "/original"):
        assert reviewer.get(call + path).status_code == 200
        assert stranger.get(call + path).status_code == 404
    assert reviewer.delete(call).status_code == 403
    assert reviewer.post(f"{call}/markings/1/check").status_code == 403
    assert stranger.get(call.replace(case_id, new_case(stranger))).status_code == 404


def test_the_trail_has_each_change_and_one_event_for_a_sitting(site, practitioner, case_id, call):
    for _ in range(3):
        practitioner.get(f"{call}/audio")
    ok(practitioner.post(f"{call}/confirm", json={"channel": 1}))
    practitioner.get(f"{call}/markings/1/file")
    with site.transaction() as db:
        events = audit.case_events(db, UUID(case_id))
    assert [each.action for each in events if str(each.subject_id) == call[-36:]] == [
        "exhibit.uploaded",
        "exhibit.opened",
        "marking.saved",
        "marking.downloaded",
    ]


def test_removal_erases_the_audio_once_nothing_else_has_it(
    lab, site, practitioner, case_id, call, shared
):
    twin = read_exhibit(lab, practitioner, case_id, shared / "intake/one-party-per-channel.wav")
    ok(practitioner.delete(call))
    assert len(practitioner.get(f"{twin}/audio").content) == 44 + 2 * 48000
    assert traces(site)
    ok(practitioner.delete(twin))
    assert not traces(site)


def test_a_purge_leaves_no_audio(site, practitioner, case_id, call):
    ok(practitioner.post(f"{call}/confirm", json={"channel": 1}))
    ok(practitioner.post(f"/api/cases/{case_id}/close"))
    assert "closed" in practitioner.delete(call).json()["detail"]
    ok(practitioner.post(f"/api/cases/{case_id}/purge", json={"reference": "C-1"}))
    assert not traces(site)
