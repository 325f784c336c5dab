import io
import json
import zipfile
from contextlib import closing

import pytest

from tests.support.conversations import as_segments, install_networks, turns_of_woman, two_women
from tests.support.exhibits import new_case, read_exhibit
from tests.support.lab import ok
from tests.support.reports import CaseReport
from voicecase.engine.audio.segments import total_s, within

ONE = {"channel": 1}
INTERVIEWER = {"name": "the interviewer", "side": "known", "control": True}


@pytest.fixture(scope="module")
def path(shared, tmp_path_factory):
    return two_women(shared, tmp_path_factory.mktemp("call") / "call.wav")


@pytest.fixture(scope="module")
def equipped(new_lab, shared, segmentation):
    with closing(new_lab()) as lab:
        install_networks(lab.client("admin"), shared, segmentation)
        yield lab


class Call:
    def __init__(self, lab, path):
        self.lab, self.client = lab, lab.client("practitioner")
        self.case_id = new_case(self.client)
        self.case = f"/api/cases/{self.case_id}"
        self.url = read_exhibit(lab, self.client, self.case_id, path)
        self.speaker = ok(self.client.get(self.url))["speakers"][0]["speaker_id"]

    def now(self):
        return ok(self.client.get(f"{self.url}/lanes", params=ONE))

    def listed(self):
        return ok(self.client.get(f"{self.case}/proposals"))

    def send(self, what, revision=None, **body):
        body["revision"] = revision or self.now()["revision"]
        return self.client.post(f"{self.url}/lanes/{what}", params=ONE, json=body)

    def correct(self, kind, revision=None, **change):
        return self.send("corrections", revision, change={"kind": kind, **change})

    def confirm(self, *lanes, revision=None):
        keys = ("lane", "speaker", "base_version")
        return self.send(
            "confirmation", revision, lanes=[dict(zip(keys, own, strict=False)) for own in lanes]
        )

    def report(self):
        return json.dumps(CaseReport(self.client, self.case_id).start().document())


@pytest.fixture
def call(equipped, path):
    return Call(equipped, path)


def test_an_exhibit_arrives_with_its_speakers_and_only_a_person_makes_a_marking(call):
    lanes = call.now()["lanes"]
    assert [each["speakers"] for each in call.listed()["proposals"]] == [2]
    for number, lane in enumerate(lanes):
        for own in map(as_segments, (lane["turns"], lane["typical"])):
            assert total_s(within(own, turns_of_woman(number))) > 0.95 * total_s(own) > 3
    assert ok(call.client.get(call.url))["not_ready"]

    confirmed = ok(call.confirm((2, call.speaker), (1, INTERVIEWER)))
    marked = ok(call.client.get(call.url))["speakers"]
    assert [lane["marking_id"] for lane in confirmed["lanes"]] == [s["id"] for s in marked[::-1]]
    assert [(s["control"], s["marking"]["proposed"]) for s in marked] == [
        (False, True),
        (True, True),
    ]
    assert marked[0]["marking"]["marked_s"] == pytest.approx(lanes[1]["speech_s"], abs=0.01)
    assert "from this exhibit alone" in (report := call.report())
    assert "checked and confirmed them, unchanged" in report


def test_corrections_can_be_undone_and_never_meet_a_revision_unseen(call):
    first = call.now()
    assert len(ok(call.correct("merge", lane=2, into=1))["lanes"]) == 1
    assert call.correct("split", first["revision"], lane=1).status_code == 409
    assert call.confirm((1, call.speaker), revision=first["revision"]).status_code == 409
    assert call.correct("split", lane=2).status_code == 404
    assert len(ok(call.correct("split", lane=1))["lanes"]) == 2
    assert len(ok(call.correct("count", speakers=3))["lanes"]) <= 3
    assert "from 1 to 20" in call.correct("count", speakers=21).text
    for _ in range(3):
        undone = ok(call.correct("undo"))
    assert undone["lanes"] == first["lanes"]
    assert call.correct("undo").status_code == 409


def test_a_turn_passes_between_two_confirmed_speakers_only_when_both_are_confirmed_again(call):
    lanes = ok(call.confirm((1, call.speaker), (2, INTERVIEWER)))["lanes"]
    control = ok(call.client.get(call.url))["speakers"][1]["speaker_id"]
    moved = ok(call.correct("move", to=1, **lanes[1]["turns"][0]))
    assert [lane["changed"] for lane in moved["lanes"]] == [True, True]
    assert "also marked as the interviewer" in call.confirm((1, call.speaker, 1)).text
    assert call.confirm((1, call.speaker, 0), (2, control, 1)).status_code == 409
    assert "Merge them" in call.confirm((1, call.speaker, 1), (2, call.speaker, 2)).text
    again = ok(call.confirm((1, call.speaker, 1), (2, control, 1)))
    assert [lane["changed"] for lane in again["lanes"]] == [False, False]

    speech = ok(call.client.get(f"{call.url}/markings/2"))["speech"]
    ok(
        call.client.post(
            f"{call.url}/markings", json={"base_version": 2, **ONE, "speech": speech[1:]}
        )
    )
    assert "after 1 correction and edits by hand" in call.report()


def test_confirming_the_whole_call_as_one_person_shows_where_the_other_is(call):
    ok(call.client.post(f"{call.url}/confirm"))
    [mixed] = call.listed()["proposals"][0]["mixed"]
    other = as_segments(mixed["second_voice"])
    assert (
        max(total_s(within(other, turns_of_woman(n))) for n in (0, 1)) > 0.95 * total_s(other) > 5
    )


def test_a_bundle_keeps_where_a_marking_came_from_its_control_and_its_notes(call):
    ok(call.confirm((1, call.speaker), (2, INTERVIEWER)))
    ok(call.client.post(f"{call.url}/notes", json={"time_s": 3, "text": "A door"}))
    bundle = call.client.get(f"{call.case}/bundle").content
    assert b"A door" in zipfile.ZipFile(io.BytesIO(bundle)).read("case.json")
    imported = ok(call.client.post("/api/bundles", files={"file": ("case.zip", bundle)}))
    call.lab.run_jobs()
    [exhibit] = ok(call.client.get(base := f"/api/cases/{imported['case_id']}/exhibits"))
    marked = [(s["control"], s["marking"]["proposed"]) for s in exhibit["speakers"]]
    assert marked == [(False, True), (True, True)]
    assert ok(call.client.get(f"{base}/{exhibit['id']}/notes"))[0]["text"].startswith("A door")

    ok(call.client.delete(call.url))
    assert call.listed()["proposals"] == []


def test_each_channel_with_speech_gets_its_own(equipped, shared):
    call = Call(equipped, shared / "intake/one-party-per-channel.wav")
    assert [(p["channel"], p["speakers"]) for p in call.listed()["proposals"]] == [(1, 1), (2, 1)]


def test_without_the_networks_it_says_what_is_lacking_and_can_be_asked_later(
    lab, admin, path, shared, segmentation
):
    call = Call(lab, path)
    assert "a speaker embedding and the segmentation network" in call.listed()["unavailable"]
    assert "lacks" in call.client.post(f"{call.url}/lanes", params=ONE).text
    install_networks(admin, shared, segmentation)
    for _ in range(2):
        ok(call.client.post(f"{call.url}/lanes", params=ONE))
    assert [each["pending"] for each in call.listed()["proposals"]] == [True]
    lab.run_jobs()
    ok(admin.delete("/api/model", params={"role": "segmentation"}))
    assert "lacks the segmentation network" in call.listed()["unavailable"]
    assert len(ok(call.correct("again"))["lanes"]) == 2
