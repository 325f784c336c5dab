"""Ready-made conditions.

`landline` and `interview` are the chains of the speaking-style thesis (§3.5.2 and §3.5.4). It took
each one's level and noise from the exhibit, for which a preset has typical values and made-up
noise. Speech enters each codec at −26 dBFS, the level that telephone codecs are designed for.
"""

from voicecase.engine.conditions.chain import (
    BandpassStep,
    CodecStep,
    Condition,
    InferredStep,
    LevelStep,
    NoiseStep,
    ResampleStep,
    RoomStep,
)

_LANDLINE = Condition(
    name="landline",
    steps=(
        ResampleStep(sample_rate_hz=8000),
        BandpassStep(low_hz=300, high_hz=3400),
        LevelStep(),
        CodecStep(codec="alaw"),
        CodecStep(codec="g723.1"),
        LevelStep(),
        NoiseStep(source="pink", snr_db=15, low_hz=300, high_hz=3400),
    ),
)
_MOBILE = Condition(
    name="mobile",
    steps=(
        ResampleStep(sample_rate_hz=8000),
        BandpassStep(low_hz=200, high_hz=3400),
        NoiseStep(source="pink", snr_db=15, low_hz=200, high_hz=3400),
        LevelStep(),
        CodecStep(codec="amr-nb"),
        CodecStep(codec="alaw"),
        LevelStep(),
    ),
)
_INTERVIEW = Condition(
    name="interview",
    steps=(
        RoomStep(),
        LevelStep(),
        ResampleStep(sample_rate_hz=48_000),
        CodecStep(codec="mp2", bit_rate_kbps=128),
        LevelStep(),
        NoiseStep(source="ventilation", snr_db=15),
    ),
)

INFERRED = Condition(name="inferred", steps=(InferredStep(),))
"""The default wherever there are exhibits."""

PRESETS = {preset.name: preset for preset in (_LANDLINE, _MOBILE, _INTERVIEW)}
