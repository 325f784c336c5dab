import pytest

from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.conditions import noise
from voicecase.engine.conditions.apply import apply_condition
from voicecase.engine.conditions.chain import CodecStep, Condition, LevelStep, NoiseStep, Sound
from voicecase.engine.conditions.presets import PRESETS
from voicecase.engine.conditions.proposal import Clues, propose
from voicecase.engine.conditions.resemblance import differences
from voicecase.engine.conditions.wording import describe

PAUSES = Sound(sha256="1" * 64, name="pauses")


def proposal_for(exhibit, codec="PCM 16-bit", kbps=128, sound=PAUSES):
    return propose(
        Clues(exhibit, measure_quality(exhibit), exhibit.sample_rate_hz, codec, kbps, sound)
    )


@pytest.mark.parametrize(("preset", "telephone"), [("landline", True), ("interview", False)])
def test_the_chain_gives_other_speakers_the_exhibits_figures(clean_speech, preset, telephone):
    steps = (*PRESETS[preset].steps[:-2], LevelStep(level_dbfs=-33))
    steps += (PRESETS[preset].steps[-1].model_copy(update={"snr_db": 12}),)
    exhibit = apply_condition(clean_speech[1], Condition(name="case", steps=steps), None, 0)
    pauses = [exhibit.between(*pause[:2]).samples for pause in noise.pauses(detect_speech(exhibit))]
    own = noise.joined(pauses, exhibit.sample_rate_hz)
    chain = Condition(name="proposed", steps=proposal_for(exhibit).steps)
    assert (CodecStep(codec="alaw") in chain.steps) == telephone
    wanted = measure_quality(exhibit)
    for speech in clean_speech[2:]:
        sample = apply_condition(speech, chain, lambda _, rate_hz: own, 1)
        got = measure_quality(sample)
        assert sample.sample_rate_hz == exhibit.sample_rate_hz
        assert got.level_dbfs == pytest.approx(wanted.level_dbfs, abs=1)
        assert got.snr_db == pytest.approx(wanted.snr_db, abs=1)
        if telephone:
            assert differences(got, wanted) == []
            assert len(differences(measure_quality(speech), wanted)) >= 2


def test_the_files_codec_is_proposed_at_its_bit_rate(clean_speech):
    steps = proposal_for(clean_speech[1], "MP3", 33.1).steps
    assert CodecStep(codec="mp3", bit_rate_kbps=32) in steps


def test_what_cannot_be_copied_is_said(clean_speech):
    proposal = proposal_for(clean_speech[1], "wmav2", sound=None)
    assert "wmav2, cannot be simulated" in proposal.reasons[1]
    assert "pink noise stands in" in proposal.reasons[2]
    assert proposal.steps[-1].source == "pink"


def test_the_description_gives_ranges_and_names_files():
    chain = Condition(name="x", steps=[NoiseStep(snr_db=1, spread_db=3, files=[PAUSES])])
    assert describe(chain) == [
        "Mixed with noise from “pauses” (SHA-256 111111111111…), to a measured signal-to-noise "
        "ratio of −2 to 4 dB, varying from recording to recording."
    ]
