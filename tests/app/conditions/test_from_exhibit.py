import base64
import io

import numpy as np
import pytest
import soundfile

from tests.support.exhibits import read_exhibit
from tests.support.lab import ok
from tests.support.populations import import_population, speech_manifest

pytestmark = pytest.mark.slow


def test_a_proposed_condition_makes_the_population_measure_like_the_exhibit(
    lab, shared, tmp_path, practitioner, case_id, exhibit
):
    population = import_population(lab, speech_manifest(shared, tmp_path, speakers=6, seconds=15))
    proposed = ok(practitioner.post(f"{exhibit}/condition"))
    assert (proposed["name"], proposed["scope"]) == ("Like call.wav", "case")
    assert [step["kind"] for step in proposed["steps"]] == ["inferred"]
    asked = {"steps": proposed["steps"], "population_id": population}
    asked["exhibit_id"] = exhibit.rsplit("/", 1)[1]

    heard = set()
    for number in range(2):
        body = asked | {"number": number}
        sample = ok(practitioner.post(f"/api/condition-samples?case_id={case_id}", json=body))
        wanted, simulated, clean = sample["excerpts"]
        for figure in ("level_dbfs", "snr_db"):
            assert simulated["quality"][figure] == pytest.approx(wanted["quality"][figure], abs=7)
        assert clean["quality"]["bandwidth_hz"] > 6000
        assert simulated["quality"]["bandwidth_hz"] <= 4000
        assert sample["inferred"][0]["label"] == "Room echo"
        audio = soundfile.info(io.BytesIO(base64.b64decode(simulated["wav"])))
        assert (audio.samplerate, audio.duration) == (8000, pytest.approx(15, abs=1))
        pauses = [s["y"][15:120] for s in sample["spectra"]["series"] if "pauses" in s["label"]]
        assert np.subtract(*pauses).std() < 4
        heard.add(simulated["name"])
    assert len(heard) == 2

    alone = practitioner.post(
        f"/api/condition-samples?case_id={case_id}", json=asked | {"exhibit_id": None}
    )
    assert "inferred from exhibits, and there are none" in alone.json()["detail"]
    late = asked | {"steps": [*proposed["steps"], {"kind": "level"}]}
    assert (
        "must come last"
        in practitioner.post(f"/api/condition-samples?case_id={case_id}", json=late).text
    )
    plain = asked | {"steps": [{"kind": "level"}]}
    assert practitioner.post("/api/condition-samples", json=plain).status_code == 422


def mark_noise(practitioner, exhibit):
    marking = {
        "base_version": 1,
        "channel": 1,
        "speech": [{"start_s": 5, "end_s": 50}],
        "noise": [{"start_s": 0, "end_s": 2}, {"start_s": 55, "end_s": 56}],
    }
    ok(practitioner.post(f"{exhibit}/markings", json=marking))


def test_regions_marked_as_noise_are_the_proposals_noise(practitioner, case_id, exhibit):
    mark_noise(practitioner, exhibit)
    ok(practitioner.post(f"{exhibit}/condition"))
    (sound,) = ok(practitioner.get("/api/sounds", params={"case_id": case_id}))
    assert sound["name"] == "Noise of call.wav, marking 2"
    assert sound["duration_s"] == pytest.approx(3, abs=0.02)


def test_an_unmarked_exhibit_gets_no_proposal(lab, practitioner, case_id, call):
    refused = practitioner.post(read_exhibit(lab, practitioner, case_id, call) + "/condition")
    assert "has not been marked" in refused.json()["detail"]


def test_an_exhibits_noise_is_never_left_behind(site, practitioner, case_id, exhibit):
    mark_noise(practitioner, exhibit)
    sha256 = ok(practitioner.post(f"{exhibit}/condition"))["steps"][-1]["files"][0]["sha256"]
    (sound,) = ok(practitioner.get("/api/sounds", params={"case_id": case_id}))
    assert practitioner.get(f"/api/sounds/{sound['id']}/audio?case_id={case_id}").is_success
    assert "was cut from it" in practitioner.delete(exhibit).json()["detail"]

    ok(practitioner.post(f"/api/cases/{case_id}/close"))
    assert practitioner.post(f"{exhibit}/condition").status_code == 422
    ok(practitioner.post(f"/api/cases/{case_id}/purge", json={"reference": "C-1"}))
    assert list(site.folder.rglob(f"{sha256}*")) == []
    listed = ok(practitioner.get("/api/conditions", params={"case_id": case_id}))
    assert {each["scope"] for each in listed} == {"preset"}
