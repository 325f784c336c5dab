import pytest

from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import Tiers, choose_speech, read_speech

A, B = Segment(0, 1, "Anna"), Segment(2, 3, "Ben")


@pytest.mark.parametrize(
    ("tiers", "choice", "starts"),
    [
        ({"t": (A, Segment(1, 2, "silent"), Segment(4, 5, "anna")), "phones": ()}, {}, [0, 4]),
        ({"Speech": (A,), "noise": (Segment(5, 6, "noise"),), "phones": (B,)}, {}, [0]),
        ({"t": (A, B)}, {"label": "BEN"}, [2]),
        ({"t": (A, B)}, {"tier": "T"}, [0, 2]),
        ({"caller": (A,), "callee": (B,)}, {"label": "callee"}, [2]),
        ({"one": (A, B), "two": (Segment(7, 8, "Ben"),)}, {"tier": "two", "label": "Ben"}, [7]),
    ],
)
def test_the_speaker_is_found(tiers, choice, starts):
    assert [
        each.start_s for each in choose_speech(Tiers(tiers), "marks", **choice).regions
    ] == starts


@pytest.mark.parametrize(
    ("tiers", "choice", "cause"),
    [
        ({"t": (A, B)}, {}, "several labels: “Anna”, “Ben”"),
        ({"caller": (A,), "callee": (B,)}, {}, "several tiers: “caller”, “callee”"),
        ({"t": (A, B)}, {"label": "Cleo"}, "no label “Cleo”. Its labels are “Anna”, “Ben”"),
        ({"t": (A,)}, {"tier": "u"}, "no tier “u”"),
        ({"t": (Segment(0, 1, "noise"),)}, {}, "marks no speech"),
    ],
)
def test_doubt_is_refused_with_the_choices(tiers, choice, cause):
    with pytest.raises(Refusal, match=cause):
        choose_speech(Tiers(tiers), "marks", **choice)


def test_unlabelled_audacity_regions_are_speech_and_overlaps_join(tmp_path):
    (tmp_path / "a.txt").write_text("1\t3\t\n2\t4\t\n")
    assert read_speech(tmp_path / "a.txt").regions == (Segment(1, 4),)
