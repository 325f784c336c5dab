"""Who speaks in each exhibit."""

import pytest

from tests.support.analyses import ReadyCase
from tests.support.cases import open_case
from tests.support.exhibits import read_exhibit
from tests.support.lab import ok
from tests.support.voices import SUSPECT, spoken


@pytest.fixture
def case(lab, practitioner):
    return ReadyCase(lab, practitioner, open_case(practitioner)["id"], {})


@pytest.fixture
def upload(case, tmp_path):
    def send(name, side, **fields):
        path = spoken(tmp_path / name, SUSPECT, name, 6)
        return read_exhibit(case.lab, case.client, case.id, path, side, **fields)

    return send


def names(case):
    return [each["name"] for each in ok(case.client.get(case.url))["speakers"]]


def test_a_second_known_recording_is_another_speakers_until_somebody_says_whose(case, upload):
    upload("a.wav", "known")
    second = upload("b.wav", "known")
    speakers = ok(case.client.get(case.url))["speakers"]
    assert [each["name"] for each in speakers[1:]] == ["the suspect", "the speaker in b.wav"]
    assert "the speaker in b.wav" in speakers[2]["propositions"]["same_speaker"]
    ok(case.client.put(f"{second}/speakers", json={"speaker": case.speaker("known")}))
    upload("c.wav", "known", speaker_id=case.speaker("known"))
    assert names(case) == ["the speaker of interest", "the suspect"]


def test_both_parties_of_a_call_are_marked_and_never_share_a_stretch(case, upload):
    call = upload("call.wav", "questioned")
    new = {"speaker": {"name": "the other party", "side": "questioned"}}
    _, other = ok(case.client.post(f"{call}/speakers", json=new))["speakers"]
    assert (
        case.client.post(f"{call}/speakers", json={"speaker": other["speaker_id"]}).status_code
        == 409
    )

    def mark(start_s, end_s, **which):
        body = {"base_version": 0, "channel": 1, "speech": [{"start_s": start_s, "end_s": end_s}]}
        return case.client.post(f"{call}/markings", params=which, json=body)

    ok(mark(0, 3))
    assert "one person's only" in mark(2, 6, marking_id=other["id"]).json()["detail"]
    ok(mark(3, 6, marking_id=other["id"]))
    marked = ok(case.client.get(call))["speakers"]
    assert [(each["marking_version"], each["not_ready"]) for each in marked] == [(1, None)] * 2

    speaker = f"{case.url}/speakers/{other['speaker_id']}"
    assert "is marked in an exhibit" in case.client.delete(speaker).json()["detail"]
    assert case.client.delete(f"{call}/speakers").status_code == 409
    ok(case.client.delete(f"{call}/speakers", params={"marking_id": other["id"]}))
    ok(case.client.delete(speaker))
    assert len(names(case)) == 2


def test_no_two_speakers_have_one_name(case):
    added = ok(case.client.post(f"{case.url}/speakers", json={"name": "B", "side": "known"}))
    renamed = case.client.put(f"{case.url}/speakers/{added['id']}", json={"name": "The Suspect"})
    details = {"reference": "1", "title": "1", "relevant_population": "men", "known_speaker": "b"}
    assert (renamed.status_code, case.client.put(case.url, json=details).status_code) == (409, 409)
    assert names(case) == ["the speaker of interest", "the suspect", "B"]
