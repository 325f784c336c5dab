import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.audio.segments import Segment, merged, on_joined_timeline
from voicecase.engine.audio.speech import detect_speech, speech_segments
from voicecase.engine.audio.waveform import Waveform
from voicecase.formats.annotations import read_annotation
from voicecase.formats.audio import read_audio


@pytest.fixture(scope="module")
def voice(shared):
    return read_audio(shared / "speech/audio/19-198.opus", sample_rate_hz=8000).between(0, 40)


def test_agrees_with_the_phone_labels(shared):
    agreed = []
    for grid in sorted((shared / "speech/phones").iterdir())[::25]:
        active = detect_speech(read_audio(shared / f"speech/audio/{grid.stem}.opus"))
        labelled = np.zeros_like(active)
        for start_s, end_s, _ in read_annotation(grid)["phones"]:
            labelled[round(100 * start_s) : round(100 * end_s)] = True
        agreed.append(active == labelled)
    assert np.concatenate(agreed).mean() > 0.9


@pytest.mark.parametrize("kind", ["empty", "silence", "noise", "tone", "offset"])
def test_steady_sounds_hold_no_speech(kind):
    samples = {
        "empty": np.zeros(0),
        "silence": np.zeros(160_000),
        "noise": np.random.default_rng(0).standard_normal(160_000) / 10,
        "tone": np.sin(np.arange(160_000) / 3) / 2,
        "offset": np.full(160_000, 0.3),
    }[kind]
    assert not detect_speech(Waveform(samples.astype(np.float32), 8000)).any()


def test_level_and_long_pauses_change_little(voice):
    active = detect_speech(voice)
    assert (detect_speech(Waveform(voice.samples / 30, 8000)) == active).mean() > 0.99
    gap = np.zeros(8000 * 600, np.float32)
    assert detect_speech(Waveform(np.append(voice.samples, gap), 8000)).sum() == pytest.approx(
        active.sum(), rel=0.01
    )


def test_segments_are_the_runs():
    assert speech_segments(np.array([1, 1, 0, 0, 1], bool)) == (
        Segment(0, 0.02),
        Segment(0.04, 0.05),
    )


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 9)), max_size=12))
def test_merging_keeps_exactly_the_time_covered(spans):
    result = merged(Segment(start, start + length) for start, length in spans)
    covered = {time for start, length in spans for time in range(start, start + length)}
    assert [time for start, end, _ in result for time in range(start, end)] == sorted(covered)


def test_tokens_follow_their_regions():
    tokens = [Segment(1, 2, "a"), Segment(2.5, 3.5, "cut"), Segment(11, 12, "b")]
    regions = [Segment(10, 13), Segment(0.5, 3)]
    assert on_joined_timeline(tokens, regions) == (Segment(0.5, 1.5, "a"), Segment(3.5, 4.5, "b"))
