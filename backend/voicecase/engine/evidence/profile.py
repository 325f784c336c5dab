"""A profile: the measures of one recording that need no trained model.

plain    a few measures that tell speech from other sounds, and one band from another
traces   what its channel left in it
floors   the spectrum of its noise
ripple   the pattern of its room, from each half of the speech
pitch    its median, in Hz
"""

from collections.abc import Sequence

import numpy as np

from voicecase.engine.arrays import Arrays, Mask
from voicecase.engine.channels import traces
from voicecase.engine.evidence.typicality import plain_measures
from voicecase.engine.features.pitch import median_pitch_hz
from voicecase.engine.systems.base import Speech

VERSION = 1
_MOST_FRAMES = 4000  # of speech
_LEAST_FRAMES = 100


def profile(speech: Speech, *, whole: bool = True) -> Arrays:
    """Only the pitch, unless it is wanted whole."""
    waveform, active = speech.waveform.resampled(8000), profiled_frames(speech)
    measures = {"pitch": np.array([median_pitch_hz(waveform, active)])}
    if not whole:
        return measures
    active = active[: np.searchsorted(active.cumsum(), _MOST_FRAMES) + 1]
    return measures | {
        "plain": plain_measures(speech.waveform, speech.active),
        "traces": traces.measures(waveform, active),
        "floors": traces.floors(waveform, active),
        "ripple": traces.ripple(waveform, active),
    }


def profiled_frames(speech: Speech) -> Mask:
    """The speech or, where that is only a few tokens, their surroundings too."""
    return speech.active if speech.active.sum() >= _LEAST_FRAMES else np.ones_like(speech.active)


def stacked(profiles: Sequence[Arrays]) -> Arrays:
    """Each measure of some profiles, with a row for each."""
    return {name: np.array([each[name] for each in profiles]) for name in profiles[0]}
