"""Speech detection: which 10 ms frames hold speech.

It runs in two steps, so that a long recording can be measured block by block:
`frame_levels` of each block, then `speech_frames` of all the levels together.
"""

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform

VERSION = 1
"""Raised whenever results change, which retires cached work."""
FRAME_S = 0.01
DETECTION_RATE_HZ = 8000
_FRAME = round(FRAME_S * DETECTION_RATE_HZ)


def frame_levels(waveform: Waveform) -> Floats:
    """The level in dB of each whole frame, as detection hears it. Frames are the first axis."""
    samples = waveform.resampled(DETECTION_RATE_HZ).samples
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    return 10 * np.log10(frames.var(axis=1) + 1e-12)


def speech_frames(levels: Floats) -> Mask:
    if not len(levels):
        return np.zeros(0, bool)
    noise, peak = np.percentile(levels, [5, 95])
    return levels > noise + max(3.0, 0.25 * (peak - noise))


def detect_speech(waveform: Waveform) -> Mask:
    return speech_frames(frame_levels(waveform))


def speech_segments(active: Mask) -> tuple[Segment, ...]:
    """The runs of speech frames."""
    edges = np.flatnonzero(np.diff(active, prepend=False, append=False)) * FRAME_S
    return tuple(Segment(*pair) for pair in edges.round(2).reshape(-1, 2).tolist())
