from hypothesis import given
from hypothesis import strategies as st

from voicecase.pipeline.casework.voices import divided, voices_of
from voicecase.pipeline.recording import Snapshot


def marking(side, speaker, **attributes):
    plain = {"name": "a", "sha256": "", "channel": 1, "regions": None, "tokens": ()}
    return Snapshot(**plain, side=side, speaker=speaker, marking_version=1, attributes=attributes)


def test_two_suspects_are_never_one_voice_and_one_suspects_sessions_always_are():
    markings = [marking("questioned", "Q"), *(marking("known", name) for name in "ABA")]
    assert voices_of(markings, pooled=False, suspects=True)["known"] == (((1,), (3,)), ((2,),))
    assert voices_of(markings, pooled=False, suspects=False)["known"] == (((1,),), ((2,),), ((3,),))


def test_a_day_joins_only_recordings_that_are_taken_together():
    calls = [marking("questioned", "Q", date="2026-03-01") for _ in range(2)]
    assert voices_of(calls, pooled=False, suspects=True)["questioned"] == (((0,),), ((1,),))
    assert voices_of(calls, pooled=True, suspects=True)["questioned"] == (((0, 1),),)


@given(
    st.lists(st.tuples(*[st.sampled_from(["", "a", "A", "b", "c"])] * 2), min_size=1, max_size=7)
)
def test_no_two_sessions_share_a_day_or_a_name_and_no_marking_is_lost(described):
    markings = [marking("known", "A", date=date, session=name) for date, name in described]
    [voice] = voices_of(markings, pooled=False, suspects=True)["known"]
    assert sorted(place for session in voice for place in session) == list(range(len(markings)))
    for column in (0, 1):
        values = [{described[n][column].lower() for n in session} - {""} for session in voice]
        assert sum(map(len, values)) == len(set().union(*values))


def test_sessions_are_combined_only_if_they_are_alike_in_length_and_trials_can_be():
    voice, apart = ((0,), (1, 2)), [((0,),), ((1, 2),)]
    assert divided(voice, [30, 15, 10], combines=True) == [voice]
    assert divided(voice, [30, 15, 10], combines=False) == apart
    assert divided(voice, [30, 5, 5], combines=True) == apart
