"""Speech detection: which 10 ms frames hold speech.

Each of four bands between 200 and 3400 Hz is measured against its own noise floor, so coloured
noise and the channel's shape do not matter. A frame is speech if it stands well above the floors,
on a scale set by the recording's loud speech. Short gaps are filled, and clicks are dropped.

It runs in two steps, so that a long recording can be measured block by block: `frame_levels` of
each block, then `speech_frames` of all the levels together.
"""

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform

VERSION = 2
"""Raised whenever results change, which retires cached work."""
FRAME_S = 0.01
DETECTION_RATE_HZ = 8000

_FRAME = round(FRAME_S * DETECTION_RATE_HZ)
_BINS_HZ = np.arange(200, 3500, 100)
_PHASES = 2 * np.pi * np.outer(np.arange(_FRAME), _BINS_HZ) / DETECTION_RATE_HZ
_FOURIER = np.hanning(_FRAME + 1)[:-1, None] * np.hstack([np.cos(_PHASES), np.sin(_PHASES)])
_BANDS = np.tile(np.eye(4)[np.digitize(_BINS_HZ, [500, 1000, 2000])], (2, 1))

_DIGITAL_SILENCE = 1e-9
_SMOOTHING = 7  # frames
_LEAST_RISE_DB = 2.5
_SHARE_OF_RISE = 0.3
_SHORTEST, _LONGEST_GAP, _MARGIN = 4, 20, 3  # frames


def frame_levels(waveform: Waveform) -> Floats:
    """The power in each band of each whole frame: (frames, bands)."""
    samples = waveform.resampled(DETECTION_RATE_HZ).samples
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    parts = frames @ _FOURIER.astype(np.float32)
    return np.square(parts, out=parts) @ _BANDS.astype(np.float32)


def speech_frames(levels: Floats) -> Mask:
    """Which frames hold speech, from their levels: (frames, bands)."""
    active = np.zeros(len(levels), bool)
    # Digital silence is a gap in the recording, and says nothing about its noise.
    sounding = levels @ np.ones(levels.shape[1], levels.dtype) > _DIGITAL_SILENCE
    if sounding.sum() < 2 * _SMOOTHING:
        return active
    kernel = np.ones(_SMOOTHING, np.float32)
    bands = np.array([np.convolve(band[sounding], kernel, "same") for band in levels.T])
    floors = np.array([_percentile(band, 10) for band in bands])
    rise_db = 10 * np.log10(1 / np.maximum(floors, 1e-6 * floors.max() + 1e-20) @ bands + 1e-20)
    rise_db -= _percentile(rise_db, 10)
    loud = rise_db[rise_db > _LEAST_RISE_DB + 1]
    if len(loud) < 2 * _SMOOTHING:
        return active
    active[sounding] = rise_db > max(_LEAST_RISE_DB, _SHARE_OF_RISE * _percentile(loud, 85))
    return _tidied(active) & sounding


def detect_speech(waveform: Waveform) -> Mask:
    """Which of a waveform's 10 ms frames hold speech."""
    return speech_frames(frame_levels(waveform))


def speech_segments(active: Mask) -> tuple[Segment, ...]:
    """The runs of speech frames."""
    edges = np.flatnonzero(np.diff(active, prepend=False, append=False)) * FRAME_S
    return tuple(Segment(*pair) for pair in edges.round(2).reshape(-1, 2).tolist())


def _percentile(values: Floats, percent: int) -> float:
    place = len(values) * percent // 100
    return np.partition(values, place)[place]


def _tidied(active: Mask) -> Mask:
    runs = np.flatnonzero(np.diff(active, prepend=False, append=False)).reshape(-1, 2)
    starts, ends = runs[runs[:, 1] - runs[:, 0] >= _SHORTEST].T
    apart = starts[1:] - ends[:-1] > _LONGEST_GAP
    changes = np.zeros(len(active) + _MARGIN + 1, np.int8)
    changes[np.maximum(np.append(starts[:1], starts[1:][apart]) - _MARGIN, 0)] = 1
    changes[np.append(ends[:-1][apart], ends[-1:]) + _MARGIN] = -1
    return changes.cumsum()[: len(active)] > 0
