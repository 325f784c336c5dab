"""Inferred conditions: calls of two kinds in one analysis, and a method made from examples."""

import pytest

from tests.support.analyses import INFERRED
from tests.support.lab import ok
from tests.support.populations import import_population
from tests.support.voices import STYLE, SUSPECT, VOICES
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.conditions.presets import PRESETS
from voicecase.formats.audio import write_wav
from voicecase.pipeline.speech.simulate import simulate

pytestmark = pytest.mark.slow

NARROW = Condition(name="Narrow", steps=[{"kind": "bandpass", "low_hz": 500, "high_hz": 1800}])


def through(condition, path, speaker, session, seconds=12):
    clean = VOICES.speak(speaker, session, STYLE, seconds).waveform
    write_wav(path, simulate(clean, condition, {}, session))
    return path


def test_calls_through_two_kinds_of_channel_get_a_validation_each(new_case, tmp_path):
    case = new_case(through(PRESETS["landline"], tmp_path / "landline.wav", SUSPECT, 5, 14))
    case.plan["questioned"].append(
        case.add(through(NARROW, tmp_path / "narrow.wav", SUSPECT, 6), "questioned")
    )
    url = case.validate(questioned_condition_id=None)
    first, second = (ok(case.client.get(url, params={"validation": n})) for n in (1, 2))
    assert [(each["pairs"], each["refused"]) for each in first["validations"]] == [(1, 0), (1, 0)]
    assert "narrow.wav" in second["validation"]["fit"]["fitting"][0]
    assert first["validation"]["fit"]["inferred"] != second["validation"]["fit"]["inferred"]
    assert case.client.get(f"{url}/samples/questioned/0/audio?validation=2").is_success


def test_a_method_infers_its_conditions_from_examples(lab, new_case, reviewer, tmp_path):
    rows = ["file,speaker,session,condition"]
    for side, preset in (("questioned", "landline"), ("known", "interview")):
        for speaker in (200, 202):
            path = through(PRESETS[preset], tmp_path / f"{side}-{speaker}.wav", speaker, len(rows))
            rows.append(f"{path.name},{speaker},{side},{side}")
    (tmp_path / "examples.csv").write_text("\n".join(rows))
    case = new_case(
        through(PRESETS["landline"], tmp_path / "call.wav", SUSPECT, 7),
        through(PRESETS["interview"], tmp_path / "interview.wav", SUSPECT, 8),
    )
    plan = {"name": "Calls", "scope": "Calls", "population_id": case.plan["population_id"]}
    plan |= {f"{side}_speech": {"least_s": 9, "most_s": 9} for side in ("questioned", "known")}
    plan["examples_population_id"] = import_population(lab, tmp_path / "examples.csv", "Examples")
    method_id = ok(case.client.post("/api/methods", json=plan | INFERRED | {"rotate": False}))["id"]
    lab.run_jobs()
    ok(reviewer.post(f"/api/methods/{method_id}/approval", json={"note": "Enough."}))
    assert "example recordings" in reviewer.get(f"/api/methods/{method_id}/report").text
    url = case.validate(population_id=None, method_id=method_id)
    analysis = ok(case.client.get(url))
    assert analysis["comparisons"][0]["ratio"], analysis["comparisons"]
    assert "taken to share no channel" in analysis["validation"]["fit"]["sharing"]
    assert case.client.get(f"{url}/samples/known/0/audio").is_success
