from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.errors import Refusal
from voicecase.pipeline.recording import SIDES, Recording
from voicecase.pipeline.speech.utterances import utterances_of
from voicecase.pipeline.validation.protocol import plan_trials

ROWS = st.lists(
    st.tuples(st.sampled_from("abc"), st.sampled_from("1234"), st.sampled_from([None, *SIDES])),
    max_size=20,
)


def utterances(rows):
    recordings = [
        Recording(str(n), Path(), str(n), speaker=speaker, session=session, side=side)
        for n, (speaker, session, side) in enumerate(rows)
    ]
    return utterances_of(recordings, {}, for_training=False)


@given(ROWS, st.integers(1, 2), st.integers(1, 3))
def test_no_trial_uses_a_session_twice_and_every_take_is_used_or_listed(rows, questioned, known):
    everyone = utterances(rows)
    protocol = plan_trials(everyone, (), {"questioned": questioned, "known": known})
    for q, k in zip(*protocol.chosen.values(), strict=True):
        members = protocol.groups["questioned"][q] + protocol.groups["known"][k]
        assert (
            len({(t.recording.speaker, t.recording.session) for t in members}) == questioned + known
        )
    listed = {each.name for each in protocol.exclusions}
    assert all(t in protocol.utterances[t.side] or t.recording.name in listed for t in everyone)


def test_combined_recordings_average_their_scores():
    rows = [("a", "1", "questioned"), ("b", "1", "known"), ("b", "2", "known")]
    protocol = plan_trials(utterances(rows), (), {"known": 2})
    assert protocol.trial_scores(np.array([[1.0, 4.0]])).tolist() == [2.5]


def test_too_many_trials_are_refused_before_they_are_made():
    with pytest.raises(Refusal, match="25,000,000 trials"):
        plan_trials(utterances([(str(n), "1", None) for n in range(5000)]), (), {})
