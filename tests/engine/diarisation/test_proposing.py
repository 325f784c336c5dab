import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.diarisation.test_clustering import conversation
from voicecase.engine.audio.segments import Segment
from voicecase.engine.diarisation import proposing
from voicecase.engine.diarisation.turns import NOBODY, Heard, turns_of
from voicecase.engine.errors import Refusal


def hearing(speakers, seed=0):
    vectors, durations_s, truth = conversation(speakers, 1, seed)
    return Heard([Segment(4 * n, 4 * n + s) for n, s in enumerate(durations_s)], [], vectors), truth


def groups(speakers):
    return {frozenset(np.flatnonzero(np.array(speakers) == own)) for own in set(speakers)}


@given(st.integers(0, 30))
def test_a_merge_is_mended_by_a_split_or_by_giving_the_number(seed):
    heard, truth = hearing(3, seed)
    merged = proposing.merged_into(heard, proposing.proposed(heard, 3), 3, 1)
    assert set(merged.speakers) == {1, 2}
    for mended in (proposing.split(heard, merged, 1, 4), proposing.recounted(heard, merged, 3, 4)):
        assert set(mended.speakers) == {1, 2, 4}
    assert groups(mended.speakers) == groups(truth)


@given(st.dictionaries(st.integers(0, 19), st.integers(0, 2), max_size=8), st.integers(2, 4))
def test_what_a_person_settled_outlasts_every_new_proposal(decided, count):
    heard, _ = hearing(2)
    lanes = proposing.proposed(heard)
    for place, speaker in decided.items():
        lanes = proposing.moved(heard, lanes, heard.stretches[place], speaker)
    for later in (proposing.again(heard, lanes), proposing.recounted(heard, lanes, count, 3)):
        assert all(later.given[place] == speaker for place, speaker in decided.items())
        assert not set(proposing.least_certain(heard, later)) & decided.keys()


def test_three_moves_to_a_new_speaker_bring_the_rest_of_that_voice():
    heard, truth = hearing(2)
    lanes, theirs = proposing.proposed(heard, 1), np.flatnonzero(truth == 1)
    for place in theirs[:3]:
        assert lanes.speakers.count(2) < 3
        lanes = proposing.moved(heard, lanes, heard.stretches[place], 2)
    assert groups(lanes.speakers) == groups(truth)
    assert lanes.corrections == 3
    assert set(proposing.typical(heard, lanes, 2)) <= {heard.stretches[place] for place in theirs}


def test_all_can_be_left_out_and_a_pause_cannot_be_moved():
    heard, _ = hearing(2)
    lanes = proposing.moved(heard, proposing.proposed(heard), Segment(0, 1e4), NOBODY)
    for later in (proposing.again(heard, lanes), proposing.recounted(heard, lanes, 2, 3)):
        assert not turns_of(heard, later).turns
    with pytest.raises(Refusal, match="no turn there"):
        proposing.moved(heard, lanes, Segment(3.9, 3.95), 1)


def test_a_recording_without_speech_has_no_speaker():
    heard = Heard.of(Heard([], [], np.zeros(0)).arrays())
    lanes = proposing.recounted(heard, proposing.proposed(heard), 2, 1)
    assert lanes.speakers == ()
    assert proposing.least_certain(heard, lanes) == []
