from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import pytest

from tests.support.exhibits import colleague
from tests.support.lab import ok
from voicecase.app.exhibits.markings import snapshot_of
from voicecase.app.exhibits.tables import Exhibit
from voicecase.engine.audio.segments import Segment


def regions(*pairs):
    return [{"start_s": start_s, "end_s": end_s} for start_s, end_s in pairs]


MARKING = {
    "base_version": 0,
    "channel": 2,
    "speech": regions((0.5, 2), (3, 5.25)),
    "noise": regions((0, 0.4)),
    "tokens": [
        {"start_s": 0.67, "end_s": 0.8, "label": "AY", "rejected": False},
        {"start_s": 0.75, "end_s": 0.9, "label": 'ɑ "x"', "rejected": False},
        {"start_s": 3.1, "end_s": 3.2, "label": "M", "rejected": True},
    ],
}


def save(client, url, **changes):
    return client.post(f"{url}/markings", json=MARKING | changes)


def upload(client, url, content):
    return client.post(f"{url}/marking-file", files={"file": ("marks.txt", content)})


def test_a_snapshot_is_of_the_latest_version(site, practitioner, call):
    ok(save(practitioner, call))
    second = ok(
        save(practitioner, call, base_version=1, speech=regions((2, 6.2), (1, 3)), noise=[])
    )
    assert (second["version"], second["speech"], second["marked_s"]) == (2, regions((1, 6)), 5)
    with site.transaction() as db:
        snapshot = snapshot_of(db, db.get_one(Exhibit, UUID(call[-36:])).first)
    assert (snapshot.marking_version, snapshot.channel, snapshot.regions) == (
        2,
        2,
        (Segment(1, 6),),
    )
    assert [token.label for token in snapshot.tokens] == ["AY", 'ɑ "x"']


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"channel": 3}, "no channel 3"),
        ({"speech": regions((1, 9))}, "6.0 s long"),
        ({"speech": regions((2, 1))}, "not after its start"),
        ({"noise": regions((1.5, 2.5))}, "At 1.50 s a stretch is marked both"),
    ],
)
def test_an_impossible_marking_is_refused(practitioner, call, changes, cause):
    answer = save(practitioner, call, **changes)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_marked_silence_is_not_ready(practitioner, call):
    ok(save(practitioner, call, channel=1, speech=regions((0, 0.1)), noise=[]))
    assert "holds no speech" in ok(practitioner.get(call))["not_ready"]


def test_of_two_saves_at_once_neither_overwrites_the_other(lab, practitioner, case_id, call):
    people = [practitioner, colleague(lab, case_id, "practitioner")]
    speech = [regions((1, 2)), regions((3, 4))]
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda who, own: save(who, call, speech=own), people, speech))
    assert sorted(answer.status_code for answer in answers) == [201, 409]
    late = [answer.status_code for answer in answers].index(409)
    assert "saved version 1" in answers[late].json()["detail"]
    ok(save(people[late], call, base_version=1, speech=speech[late]))
    kept = [ok(practitioner.get(f"{call}/markings/{version}")) for version in (1, 2)]
    assert [each["speech"] for each in kept] == [speech[1 - late], speech[late]]
    assert kept[1]["made_by_id"] == people[late].user_id


def test_only_a_second_person_checks_and_a_new_version_is_unchecked(
    lab, practitioner, case_id, call
):
    ok(save(practitioner, call))
    assert practitioner.post(f"{call}/markings/1/check").status_code == 403
    ok(colleague(lab, case_id, "practitioner").post(f"{call}/markings/1/check"))
    ok(save(practitioner, call, base_version=1))
    listed = ok(practitioner.get(f"{call}/markings"))["items"]
    assert [each["checked_by"] for each in listed] == [None, "Colleague"]


@pytest.mark.parametrize("form", ["textgrid", "audacity", "rttm"])
def test_an_export_imports_as_it_was(practitioner, call, form):
    ok(save(practitioner, call))
    exported = practitioner.get(f"{call}/markings/1/file", params={"format": form})
    found = ok(upload(practitioner, call, exported.content))
    assert found["speech"][found["suggested_speech"]]["regions"] == MARKING["speech"]
    assert found["noise"] == MARKING["noise"]
    if form == "textgrid":
        assert found["tokens"][found["suggested_tokens"]]["tokens"] == MARKING["tokens"]


def test_a_file_with_two_speakers_leaves_the_choice_open(practitioner, call):
    found = ok(upload(practitioner, call, b"0\t1\tAnna\n1\t2\tBen\n3\t4\tAnna\n"))
    assert found["suggested_speech"] is None
    assert {each["label"]: each["regions"] for each in found["speech"]} == {
        "Anna": regions((0, 1), (3, 4)),
        "Ben": regions((1, 2)),
        None: regions((0, 2), (3, 4)),
    }


def test_another_recordings_marking_file_is_refused(practitioner, call, shared):
    content = (shared / "speech/phones/116-288045.TextGrid").read_bytes()
    assert "belongs to this recording" in upload(practitioner, call, content).json()["detail"]


def test_proposals_cover_the_speech_and_not_the_opening_silence(practitioner, call):
    proposal = ok(practitioner.get(f"{call}/proposal", params={"channel": 1}))
    assert proposal[0]["start_s"] > 0.1
    assert sum(each["end_s"] - each["start_s"] for each in proposal) > 3


def test_a_marking_file_is_held_to_its_channel_and_says_what_is_shared(practitioner, call):
    turns = (
        "SPEAKER c 2 0 5 <NA> <NA> suspect <NA> <NA>\nSPEAKER c 2 0 2 <NA> <NA> officer <NA> <NA>"
    )
    files = {"file": ("c.rttm", turns)}
    assert (
        "marks channel 2" in practitioner.post(f"{call}/marking-file?channel=1", files=files).text
    )
    found = ok(practitioner.post(f"{call}/marking-file?channel=2", files=files))
    choice = next(each for each in found["speech"] if each["label"] == "suspect")
    assert choice["regions"] == regions((2, 5))
    assert choice["notes"] == ["2.0 s shared with “officer” was left out."]
    assert found["suggested_speech"] is None
