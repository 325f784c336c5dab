import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.diarisation import moments
from voicecase.engine.diarisation.splitting import best_split
from voicecase.engine.systems.base import Speech

SPREADS = 3 / np.arange(1, 61)


def heard(seed, count, other):
    generator = np.random.default_rng(seed)
    voices = generator.standard_normal((2, len(SPREADS))) * np.sqrt(SPREADS)
    return generator.standard_normal((count, len(SPREADS))) + voices[other.astype(int)]


@given(st.integers(0, 1000), st.sampled_from([40, 120, 1200]), st.floats(0, 0.75))
def test_a_quarter_from_another_voice_is_found_wherever_it_is(seed, count, start):
    places = np.arange(count) / count
    other = (start <= places) & (places < start + 0.25)
    two, one = (best_split(heard(seed, count, own), SPREADS) for own in (other, other & False))
    assert np.mean(two.other == other) > 0.8
    assert two.strength > one.strength + 0.2


@given(st.integers(0, 1000))
def test_a_few_loud_clicks_are_no_voice(seed):
    vectors = heard(seed, 80, np.zeros(80))
    vectors[::16] += 30
    two = heard(seed, 80, np.arange(80) < 20)
    assert best_split(vectors, SPREADS).strength < best_split(two, SPREADS).strength


def test_moments_that_do_not_differ_give_a_finite_answer():
    assert np.isfinite(best_split(np.ones((12, len(SPREADS))), SPREADS).strength)


@given(st.integers(0, 1000), st.sampled_from([8000, 11025, 16000]))
def test_two_parts_hold_each_speech_frame_once(seed, rate_hz):
    generator = np.random.default_rng(seed)
    active, chosen = np.repeat(generator.random(50) < 0.8, 20), generator.random(14) < 0.5
    speech = Speech(Waveform(np.zeros(10 * rate_hz, np.float32), rate_hz), active)
    parts = [moments.frames_of(own, active) for own in (chosen, ~chosen)]
    assert ((parts[0] ^ parts[1]) == active).all()
    assert sum(speech.only(part).active.sum() for part in parts) == active.sum()
