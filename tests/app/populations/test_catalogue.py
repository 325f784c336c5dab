import io

import pytest
import soundfile
from sqlalchemy import update

from tests.support.lab import ok
from voicecase.app.populations.tables import PopulationRecording


def rule(attribute, *values, **options):
    return {"attribute": attribute, "values": list(values), **options}


def test_any_attribute_filters(population, search):
    for rules, min_sessions, expected in [
        ([rule("sex", "F")], 1, "a1 a2 b1 b2"),
        ([rule("sex", "F"), rule("style", "call", exclude=True)], 1, "a2 b2"),
        ([rule("age", at_least=10, at_most=45)], 1, "b1 b2 c1 c2"),
        ([rule("date", at_least="2024-02-15", at_most="2024-05-14")], 1, "a2 b1 b2"),
        ([rule("date", at_least="2024-02-15", at_most="2024-05-14")], 2, "b1 b2"),
        ([rule("speaker", "a", "c"), rule("session", "1"), rule("condition", "both")], 1, "a1 c1"),
        ([rule("net speech (s)", at_least=13)], 1, ""),
        ([rule("accent", "x' OR 1=1")], 1, ""),
        ([rule("accent", "x", exclude=True), rule("sex")], 1, "a1 a2 b1 b2 c1 c2"),
    ]:
        found = search(population, filter={"rules": rules, "min_sessions": min_sessions})
        assert " ".join(name[:2] for name in found) == expected, rules
    assert list(search(population, text="B2")) == ["b2.wav"]


@pytest.mark.parametrize(
    "bad", [rule("speaker", at_least=1), rule("date", at_most=3), rule("SNR (dB)", "3")]
)
def test_a_rule_that_could_not_hold_is_refused(admin, bad):
    population = ok(admin.post("/api/populations", json={"name": "Empty"}))["id"]
    answer = admin.post(f"/api/populations/{population}/coverage", json={"rules": [bad]})
    assert answer.status_code == 422


def test_attributes_are_listed_with_their_values(practitioner, population):
    listed = {
        a["name"]: a for a in ok(practitioner.get(f"/api/populations/{population}/attributes"))
    }
    assert listed["sex"]["values"] == [{"value": "F", "count": 4}, {"value": "M", "count": 2}]
    assert [each["value"] for each in listed["age"]["values"]] == ["9", "30", "45"]
    assert [listed[name]["kind"] for name in ("sex", "age", "date")] == ["text", "number", "date"]


def test_the_table_of_speakers_counts_who_can_be_tested(admin, population, search):
    found = search(population)
    for name, change in {
        "a1.wav": {"condition": "questioned"},
        "a2.wav": {"condition": "questioned"},
        "b2.wav": {"session": "1"},
    }.items():
        ok(admin.patch(f"/api/population-recordings/{found[name]['id']}", json=change))
    table = ok(admin.post(f"/api/populations/{population}/coverage", json={}))
    assert (table["speakers"], table["testable_speakers"], table["support"]) == (3, 1, "none")
    assert [(c["style"], c["condition"], c["speakers"]) for c in table["columns"]] == [
        ("call", "questioned", 1),
        ("call", None, 2),
        ("interview", "questioned", 1),
        ("interview", None, 2),
    ]
    assert [(row["speaker"], row["testable"], row["cells"]) for row in table["rows"]] == [
        ("a", False, [["1"], [], ["2"], []]),
        ("b", False, [[], ["1"], [], ["1"]]),
        ("c", True, [[], ["1"], [], ["2"]]),
    ]


def test_a_correction_can_reach_all_of_a_speakers_recordings(admin, population, search):
    url = f"/api/population-recordings/{search(population)['a1.wav']['id']}"
    change = {"speaker": "Żaneta", "attributes": {"Sex": "m", "age": "", "Home Town": "Łódź"}}
    ok(admin.patch(url, json={**change, "whole_speaker": True}))
    corrected = ok(admin.patch(url, json={"attributes": {"date": "31.01.2020"}}))
    assert corrected["attributes"] == {
        "sex": "M",
        "date": "2020-01-31",
        "style": "call",
        "home_town": "Łódź",
    }
    found = search(population, filter={"rules": [rule("home_town", "Łódź"), rule("sex", "M")]})
    assert [(each["speaker"], each["session"]) for each in found.values()] == [
        ("Żaneta", "1"),
        ("Żaneta", "2"),
    ]
    for bad, cause in [
        ({"speaker": "B"}, 'is written "b"'),
        ({"attributes": {"date": "01/02/2020"}}, "day or the month first"),
        ({"attributes": {"Speaker": "x"}}, "cannot be the name"),
    ]:
        assert cause in admin.patch(url, json=bad).json()["detail"]
    assert len(search(population, filter={"rules": [rule("home_town", "Łódź")]})) == 2


def test_a_new_letter_case_is_given_to_all_that_have_the_value(admin, population, search):
    url = f"/api/population-recordings/{search(population)['a1.wav']['id']}"
    ok(admin.patch(url, json={"attributes": {"style": "Call"}}))
    found = search(population, filter={"rules": [rule("style", "Call")]})
    assert [each["attributes"]["style"] for each in found.values()] == ["Call"] * 3


def test_a_speaker_with_too_little_speech_cannot_be_tested(lab, admin, population):
    with lab.site.transaction() as db:
        db.execute(update(PopulationRecording).filter_by(name="a1.wav").values(net_speech_s=1.5))
    table = ok(admin.post(f"/api/populations/{population}/coverage", json={}))
    assert [row["testable"] for row in table["rows"]] == [False, True, True]


def test_practitioners_browse_and_listen_and_only_admins_change(
    practitioner, reviewer, admin, population, search
):
    url = f"/api/populations/{population}"
    recording = f"/api/population-recordings/{search(population)['a1.wav']['id']}"
    summary = ok(practitioner.get(url))
    assert (summary["speakers"], summary["recordings"], summary["consent"]) == (3, 6, "CC BY 4.0")
    assert soundfile.info(io.BytesIO(practitioner.get(f"{recording}/audio").content)).duration == 12
    refused = [
        reviewer.get(url),
        reviewer.get(f"{recording}/audio"),
        practitioner.put(url, json={"name": "Mine"}),
        practitioner.patch(recording, json={}),
        practitioner.delete(recording),
        practitioner.get(f"{url}/import"),
        practitioner.post(f"{url}/withdrawals", json={"speaker": "a"}),
    ]
    assert {answer.status_code for answer in refused} == {403}
    assert ok(admin.put(url, json={"name": "Calls", "consent": "Form 12"}))["consent"] == "Form 12"
    assert admin.post("/api/populations", json={"name": "Calls"}).status_code == 409


def test_an_unused_population_is_deleted_with_its_files(lab, admin, population):
    ok(admin.delete(f"/api/populations/{population}"))
    assert not set(lab.site.files.hashes())
