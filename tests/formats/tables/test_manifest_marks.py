import pytest

from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import Choice
from voicecase.formats.annotations.textgrid import write_textgrid
from voicecase.formats.tables.manifest_marks import read_marks

PHONE, WORD = Segment(1.0, 1.2, "AY"), Segment(1.0, 1.5, "speech")


def marks(folder, tiers):
    (folder / "a.TextGrid").write_text(write_textgrid(tiers, 5.0))
    return read_marks(folder / "a.TextGrid")


@pytest.mark.parametrize("tier", ["phones", "Ann - phones", "vowels"])
def test_phones_are_tokens_and_words_are_not(tmp_path, tier):
    assert marks(tmp_path, {"words": [WORD], tier: [PHONE]}) == (None, (PHONE,))


def test_the_speech_tier_marks_the_speaker(tmp_path):
    tiers = {"speech": [Segment(0.5, 2, "x")], "noise": [Segment(3, 4, "x")], "phones": [PHONE]}
    assert marks(tmp_path, tiers) == (Choice((Segment(0.5, 2),)), (PHONE,))


def test_a_word_in_a_transcript_marks_nothing(tmp_path):
    assert marks(tmp_path, {"ORT": [WORD], "phones": [PHONE]}) == (None, (PHONE,))


def test_the_phones_of_two_speakers_are_refused(tmp_path):
    with pytest.raises(Refusal, match="Ann - phones, Bob - phones"):
        marks(tmp_path, {"Ann - phones": [PHONE], "Bob - phones": [PHONE]})
