import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.audio.segments import Segment, within
from voicecase.engine.diarisation.clustering import cluster
from voicecase.engine.diarisation.turns import Heard, Lanes, turns_of


def conversation(speakers, channel, seed, stretches=60):
    """Embeddings that share a channel of that strength. Short stretches are noisier."""
    rng = np.random.default_rng(seed)
    truth, durations_s = np.arange(stretches) % speakers, rng.uniform(0.4, 3, stretches)
    voices = rng.standard_normal((speakers, 192)) + channel * rng.standard_normal(192)
    vectors = voices[truth] + rng.standard_normal((stretches, 192)) / np.sqrt(durations_s)[:, None]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), durations_s, truth


@pytest.mark.parametrize("speakers", [1, 2, 3, 6])
@pytest.mark.parametrize("channel", [0, 1.5])
def test_the_speakers_are_counted_however_alike_their_channel_makes_them(speakers, channel):
    for seed in range(5):
        *heard, truth = conversation(speakers, channel, seed)
        found = cluster(*heard)
        assert (
            len(set(found.speakers))
            == len(set(zip(found.speakers, truth, strict=True)))
            == speakers
        )


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_given_number_of_speakers_is_kept(count):
    assert len(set(cluster(*conversation(3, 1, 0)[:2], count).speakers)) == count


@pytest.mark.parametrize("stretches", [1, 2, 3])
def test_a_few_stretches_are_enough_whatever_number_is_given(stretches):
    for count in (None, 5):
        found = cluster(*conversation(1, 1, 0, stretches)[:2], count)
        assert len(found.speakers) == stretches and np.isfinite(found.margins).all()


def test_a_stretch_with_two_voices_is_the_most_doubtful():
    vectors, durations_s, _ = conversation(2, 1, 0)
    vectors[0] = (both := vectors[2::2].mean(axis=0) + vectors[1::2].mean(axis=0)) / np.linalg.norm(
        both
    )
    assert cluster(vectors, durations_s).margins.argmin() == 0


@given(st.lists(st.tuples(st.sampled_from([0, 0.2, 2]), st.integers(0, 2))))
def test_a_turn_never_holds_anything_but_its_speaker_and_pauses(parts):
    stretches, at_s = [], 0.0
    for pause_s, _ in parts:
        stretches.append(Segment(at_s + pause_s, at_s := at_s + pause_s + 0.1))
    speakers, count = [speaker for _, speaker in parts], len(parts)
    lanes = Lanes(speakers=speakers, margins=[1] * count, settled=[False] * count)
    turns = turns_of(Heard(stretches, [], np.zeros(0)), lanes)
    for speaker in (1, 2):
        own = [each for each, whose in zip(stretches, speakers, strict=True) if whose == speaker]
        assert not within(turns.of(speaker), set(stretches) - set(own))
        assert all(within(turns.of(speaker), [each]) for each in own)
