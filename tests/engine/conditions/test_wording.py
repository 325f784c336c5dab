from voicecase.engine.conditions.chain import Condition, InferredStep, NoiseStep, Sound
from voicecase.engine.conditions.wording import describe

PAUSES = Sound(sha256="1" * 64, name="pauses")


def test_the_description_gives_ranges_and_names_files():
    chain = Condition(name="x", steps=[NoiseStep(snr_db=1, spread_db=3, files=[PAUSES])])
    assert describe(chain) == [
        "Mixed with noise from “pauses” (SHA-256 111111111111…), to a measured signal-to-noise "
        "ratio of −2 to 4 dB, varying from recording to recording."
    ]


def test_an_inferred_step_says_what_was_taken_as_known():
    step = InferredStep(room="present", gain_control="absent", earlier_codec="gsm")
    [plain], [narrowed] = (describe(Condition(name="x", steps=[s])) for s in (InferredStep(), step))
    assert narrowed == f"{plain} Taken as known: room echo, no gain control, GSM 06.10."
