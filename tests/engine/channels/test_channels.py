"""The family of channels, its traces and the inference, on synthetic voices."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.channels import in_a_room
from voicecase.demo.voices import Voices
from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels import family, traces
from voicecase.engine.channels.channel import Channel, grid_hz
from voicecase.engine.channels.evidence import Evidence
from voicecase.engine.channels.inference import infer
from voicecase.engine.channels.rendering import rendered
from voicecase.engine.channels.seat import FineSpectrum, Seat
from voicecase.engine.channels.summary import Summary
from voicecase.engine.conditions.chain import InferredStep
from voicecase.engine.conditions.codec_table import CODECS
from voicecase.engine.conditions.noise import quietest
from voicecase.engine.features.pitch import median_pitch_hz
from voicecase.engine.run import Run

pytestmark = pytest.mark.slow


def voice(speaker, seconds=8):
    return Voices().speak(speaker, 1, "conversation", seconds).waveform


def room(speaker, seconds=20, **options):
    return Waveform(in_a_room(voice(speaker, seconds).samples, **options).astype("f4"), 16000)


def channel(seed, rate_hz=8000, **changes):
    rng = np.random.default_rng(seed)
    drawn = family.draw(1, rate_hz, 20, InferredStep(), rng)
    values = {name: column[0].item() for name, column in drawn.items()}
    values |= {
        "sample_rate_hz": rate_hz,
        "earlier_codec": family.EARLIER_CODECS[values["earlier_codec"]],
        "response_db": family.responses_db(1, rate_hz, rng)[0].tolist(),
        "noise_db": (-grid_hz(rate_hz) / 400).tolist(),
        "last_codec": None,
        "level_dbfs": -26,
    }
    return Channel(**values | changes)


@pytest.fixture(scope="module")
def clips():
    return [voice(speaker, 6) for speaker in range(10, 34)]


@given(st.integers(0, 10**6), st.sampled_from([8000, 16000]), st.integers(20_000, 50_000))
@settings(max_examples=25)
def test_any_channel_keeps_the_timeline_and_leaves_finite_traces(seed, rate_hz, count):
    clean = Waveform(voice(1, 4).samples[:count], 16000)
    heard = rendered(clean, channel(seed, rate_hz), seed, seed)
    assert heard.sample_rate_hz == rate_hz
    assert len(heard.samples) == len(clean.resampled(rate_hz).samples)
    assert 20 * np.log10(heard.samples.std()) == pytest.approx(-26, abs=0.5)
    assert np.array_equal(
        heard.samples, rendered(clean, channel(seed, rate_hz), seed, seed).samples
    )
    active = detect_speech(clean)
    measures = traces.measures(heard, active)
    assert len(measures) == sum(traces.KINDS.values())
    assert np.isfinite([*measures, *traces.floors(heard, active)]).all()


def test_traces_ignore_the_level_and_survive_muted_pauses():
    heard = room(1)
    active = detect_speech(heard)
    quieter = Waveform(heard.samples / 30, 16000)
    assert traces.measures(quieter, active) == pytest.approx(
        traces.measures(heard, active), abs=0.01
    )
    muted = Waveform(heard.samples * np.resize(active.repeat(160), len(heard.samples)), 16000)
    found = [traces.measures(muted, active), traces.floors(muted, active)]
    assert np.isfinite(np.concatenate([*found, *traces.ripple(muted, active)])).all()


def test_the_ripple_belongs_to_the_seat_and_not_to_the_voice():
    def ripple(speaker, seat):
        heard = room(speaker, seat=seat)
        return traces.ripple(heard, detect_speech(heard)).mean(axis=0)

    assert np.corrcoef(ripple(1, seat=0), ripple(2, seat=0))[0, 1] > 0.6
    assert abs(np.corrcoef(ripple(1, seat=0), ripple(1, seat=1))[0, 1]) < 0.25


@pytest.mark.parametrize("speaker", range(6))
def test_pitch_is_found_through_a_room_and_without_its_fundamental(speaker):
    true_hz = (205 if speaker % 2 else 115) * Voices().traits(speaker, 1, "conversation")["pitch"]
    thin = channel(0, response_db=np.where(grid_hz(8000) < 300, -40, 0).tolist())
    for heard in (room(speaker), rendered(voice(speaker, 20), thin, 0, 0)):
        assert median_pitch_hz(heard, detect_speech(heard)) == pytest.approx(true_hz, rel=0.1)


def test_the_quietest_moments_hold_the_noise_and_no_speech():
    clean = voice(3, 30).samples
    noise = np.random.default_rng(0).standard_normal(len(clean)).astype("f4") * clean.std() / 20
    found = quietest(Waveform(clean + noise, 16000))
    assert found.duration_s > 1
    assert found.samples.std() == pytest.approx(noise.std(), rel=0.15)
    assert quietest(Waveform(np.zeros(16000, "f4"), 16000)).duration_s == 0


def inferred(exhibit, clips, **known):
    evidence = Evidence.of(exhibit, detect_speech(exhibit), None)
    clips = [clip.resampled(evidence.sample_rate_hz) for clip in clips]
    found = infer([evidence], InferredStep(earlier_codec="absent", **known), clips, Run(), "")
    return Summary.of([each.channel for each in found.likely])


def test_a_room_and_its_noise_are_recovered(clips):
    found = inferred(room(1, 30, decay_s=0.7, snr_db=20), clips)
    assert found.room_share > 0.95
    assert 0.3 < found.reverberation_s[0] < 0.7 < found.reverberation_s[1]
    assert found.direct_db[0] < -2.3 < found.direct_db[1] < 8
    assert found.snr_db[0] > 10 and found.snr_db[1] < 30


def test_gain_control_is_recovered_and_what_is_known_narrows_the_range(clips):
    plain = {"direct_db": 30, "suppression_db": 0, "headroom_db": 24, "earlier_codec": None}
    levelled = channel(1, **plain, compression=0.85, recovery_s=0.06, line_noise=False, snr_db=30)
    exhibit = rendered(voice(1, 30), levelled, 0, 0)
    assert inferred(exhibit, clips).gain_control_share > 0.9
    told = inferred(exhibit, clips, room="absent", noise_suppression="present")
    assert (told.room_share, told.suppression_share, told.earlier_codec_shares) == (0, 1, {})


@pytest.mark.parametrize("name", CODECS)
def test_every_codec_can_be_stated_as_the_earlier_one(name):
    drawn = family.draw(50, 8000, 20, InferredStep(earlier_codec=name), np.random.default_rng(0))
    assert {family.EARLIER_CODECS[number].codec for number in drawn["earlier_codec"]} == {name}


def test_a_simulated_room_takes_on_the_exhibits_seat(clips):
    def fine(waveform):
        return FineSpectrum.of(waveform, detect_speech(waveform))

    def ripple(waveform):
        return traces.ripple(waveform, detect_speech(waveform)).mean(axis=0)

    exhibit = room(1, seat=3)
    seat = Seat.of(fine(exhibit), [fine(clip) for clip in clips])
    plain = {"compression": 0, "suppression_db": 0, "earlier_codec": None, "snr_db": 25}
    echoing = channel(2, 16000, direct_db=-2, reverberation_s=0.5, **plain)
    anywhere, seated = (rendered(voice(2, 20), echoing, 5, 5, seat=each) for each in (None, seat))
    assert abs(np.corrcoef(ripple(exhibit), ripple(anywhere))[0, 1]) < 0.3
    assert np.corrcoef(ripple(exhibit), ripple(seated))[0, 1] > 0.6
