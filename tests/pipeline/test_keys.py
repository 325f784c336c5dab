"""Seeds and the split of speakers depend on values, and not on how Python prints them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.audio.segments import Segment
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.split import split_speakers

VALUES = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False) | st.text("a', \\()"),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)
RECORDING = Recording("a.wav", Path("a.wav"), "0" * 64)


@given(VALUES, VALUES)
def test_keys_are_equal_just_when_the_values_are(one, other):
    assert (key_of(one) == key_of(other)) == (one == other)


def test_a_key_is_pinned():
    assert key_of("speaker 1") == "167b38095ff888f1e154e3c161a3ca5a227effa9"
    assert key_of(np.str_("speaker 1"), np.float32(2), (1,)) == key_of("speaker 1", 2, [1.0])


def test_the_same_marked_time_gives_the_same_noise():
    markings = (
        (Segment(0, 5),),
        (Segment(0.0, np.float64(5)),),
        (Segment(2, 5, "caller"), Segment(0, 2)),
    )
    assert len({Utterance(replace(RECORDING, regions=each), None).source for each in markings}) == 1


def test_the_split_follows_the_names_whatever_their_type():
    def tested(kind):
        every = [replace(RECORDING, speaker=kind(n), session=s) for n in range(30) for s in "12"]
        return {str(each.speaker) for each in split_speakers(every)[1]}

    assert tested(str) == tested(np.str_)
