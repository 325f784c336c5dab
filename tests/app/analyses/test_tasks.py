import csv
import io

import numpy as np
import pytest
import soundfile

from tests.support.analyses import case_recordings
from tests.support.lab import ok
from tests.support.populations import import_population, speech_manifest
from tests.support.voices import synthetic_population
from voicecase.app.conditions.service import preset_id
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.presets import PRESETS
from voicecase.formats.audio import write_wav
from voicecase.pipeline.speech.simulate import simulate

pytestmark = pytest.mark.slow


def test_a_copy_of_the_known_recording_cannot_be_the_questioned_one(new_case, voices, tmp_path):
    samples, rate_hz = soundfile.read(voices["interview"])
    soundfile.write(tmp_path / "copy.flac", samples[rate_hz:] / 2, rate_hz)
    case = new_case(questioned=tmp_path / "copy.flac")
    analysis = ok(case.client.get(case.validate()))
    assert analysis["status"] == "failed"
    assert "copy of the other" in analysis["failure"]


def test_a_copy_of_a_population_recording_cannot_be_an_exhibit(new_case, manifest, tmp_path):
    file, speaker = manifest.read_text("utf-8-sig").splitlines()[5].split(",")[:2]
    samples, rate_hz = soundfile.read(manifest.parent / file)
    soundfile.write(tmp_path / "copy.mp3", samples[rate_hz:], rate_hz)
    case = new_case(known=tmp_path / "copy.mp3")
    failure = ok(case.client.get(case.validate()))["failure"]
    assert f"copy.mp3 holds the same audio as the population's {file}" in failure
    without = {"rules": [{"attribute": "speaker", "values": [speaker], "exclude": True}]}
    assert ok(case.client.get(case.validate(filter=without)))["failure"] is None


def test_an_unlike_exhibit_is_flagged_before_acceptance_and_gets_no_lr(new_case, voices, tmp_path):
    samples, rate_hz = soundfile.read(voices["call"])
    spectrum = np.fft.rfft(samples)
    spectrum[np.fft.rfftfreq(len(samples), 1 / rate_hz) > 1000] = 0
    soundfile.write(tmp_path / "muffled.wav", np.fft.irfft(spectrum), rate_hz)
    case = new_case(questioned=tmp_path / "muffled.wav")
    assert any("muffled.wav reaches only" in each for each in case.preview()["warnings"])
    url = case.validate()
    validated, compared = ok(case.client.get(url)), case.accept(url)
    (obstacle,), (comparison,) = validated["obstacles"], compared["comparisons"]
    for kept in (validated["validation"]["warnings"], compared["cautions"]):
        assert any("muffled.wav reaches only" in each for each in kept)
    assert (comparison["ratio"], comparison["refusal"]) == (None, obstacle)
    assert "muffled.wav is unlike" in obstacle
    assert "no likelihood ratio" in ok(case.client.get(case.url))["next_step"]["title"]


def test_a_cancelled_analysis_stays_on_record_and_can_go_on(lab, case):
    url = case.start()
    job = f"/api/jobs/{ok(case.client.get(url))['job_id']}"
    ok(case.client.post(f"{job}/cancel"))
    assert ok(case.client.get(url))["failure"] == "Cancelled by Practitioner."
    ok(case.client.post(f"{job}/retry"))
    assert ok(case.client.get(url))["status"] == "validating"
    lab.run_jobs()
    assert ok(case.client.get(url))["status"] == "awaiting_acceptance"


def test_a_damaged_system_fails_the_comparison_until_it_is_restored(lab, case):
    url = case.validate()
    events = ok(case.client.get(f"{case.url}/history"))["items"]
    path = lab.site.files.path(events[0]["details"]["system"])
    whole = path.read_bytes()
    path.chmod(0o600)
    path.write_bytes(whole[:-1])
    analysis = case.accept(url)
    path.write_bytes(whole)
    assert (analysis["status"], analysis["comparisons"]) == ("failed", [])
    assert "damaged" in analysis["failure"]
    ok(case.client.post(f"/api/jobs/{analysis['job_id']}/retry"))
    lab.run_jobs()
    assert ok(case.client.get(url))["status"] == "compared"


def test_the_suspect_in_the_population_is_offered_for_listening(lab, new_case, manifest, voices):
    rows = list(csv.DictReader(io.StringIO(manifest.read_text("utf-8-sig"))))
    (manifest.parent / "planted.wav").write_bytes(voices["second-call"].read_bytes())
    lines = [f"{row['file']},{row['speaker']},{row['session']}" for row in rows]
    planted = manifest.with_name("planted.csv")
    planted.write_text("\n".join(["file,speaker,session", *lines, "planted.wav,suspect,1"]))
    case = new_case()
    url = case.validate(population_id=import_population(lab, planted, "Planted"))
    analysis = ok(case.client.get(url))
    assert (lookalikes := analysis["lookalikes"]), analysis["failure"] or analysis["obstacles"]
    assert lookalikes[0] == {
        "name": "planted.wav",
        "speaker": "suspect",
        "like": "",
        "audible": True,
    }
    heard, _ = soundfile.read(io.BytesIO(case.client.get(f"{url}/lookalikes/0/audio").content))
    assert np.allclose(heard, soundfile.read(voices["second-call"])[0], atol=1e-3)
    assert case.client.get(f"{url}/lookalikes/-1/audio").status_code == 404


def test_the_validation_mirrors_combining_and_pooling(lab, new_case, voices, tmp_path):
    case, thrice = new_case(), synthetic_population(tmp_path, range(24), sessions=3)
    case.plan["population_id"] = import_population(lab, thrice, "Thrice")

    for side in ("known", "questioned"):
        both = [
            *case.plan[side],
            case.add(voices["second-call"], side, speaker_id=case.speaker(side)),
        ]
        url = case.validate(**{side: both}, pooled=True, pooling_grounds="Agreed by both sides.")
        trials = list(csv.DictReader(io.StringIO(case.client.get(f"{url}/trials.csv").text)))
        assert all(" + " in trial["known"] for trial in trials) == (side == "known")
        analysis = case.accept(url)
        (comparison,) = analysis["comparisons"]
        assert comparison[side][1].startswith("second-call")
        assert any(f"2 {side} recordings were combined" in n for n in comparison["ratio"]["notes"])
        assert ("Agreed by both sides." in "".join(analysis["cautions"])) == (side == "questioned")


def test_a_fusion_under_a_simulated_condition_keeps_its_model_after_removal(
    lab, new_case, admin, shared, tmp_path
):
    network = (shared / "models/campplus.onnx").read_bytes()
    sha256 = ok(admin.post("/api/model/file", files={"file": network}))["installed"]["sha256"]
    voices = case_recordings(shared, tmp_path / "real")
    samples, rate_hz = soundfile.read(voices["call"], frames=16000 * 6, dtype="float32")
    write_wav(
        tmp_path / "landline.wav", simulate(Waveform(samples, rate_hz), PRESETS["landline"], {}, 0)
    )
    case = new_case(tmp_path / "landline.wav", voices["interview"])
    manifest = speech_manifest(shared, tmp_path, speakers=24, seconds=6)
    url = case.start(
        population_id=import_population(lab, manifest, "Brief"),
        systems=["neural", "ivector"],
        questioned_condition_id=str(preset_id("landline")),
    )
    ok(admin.delete("/api/model"))
    lab.run_jobs()
    report = case.client.get(f"{url}/report").text
    assert all(
        said in report for said in ("ivector and neural, fused", sha256, "Simulated: landline")
    )
    (comparison,) = case.accept(url)["comparisons"]
    assert comparison["ratio"]["log10_lr"] > 0
