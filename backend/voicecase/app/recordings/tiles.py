"""Tiles: the waveform and spectrogram of 256 columns of time, for the editor to lay side by side.

At level n a column lasts 10 ms × 2ⁿ, and tile i starts at column 256 i. A tile's bytes are
each column's lowest and highest sample (int16, little-endian), then the spectrogram row by row from
the top frequency down, a byte for each point: 0 is -160 dB and each step adds 0.625 dB.
"""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from voicecase.app.recordings.copies import ChannelCopy, extremes
from voicecase.engine.audio.spectrogram import spectrogram_db, window_frames
from voicecase.engine.audio.speech import FRAME_S
from voicecase.formats.audio.writing import pcm16

COLUMNS = ROWS = 256
FLOOR_DB, STEP_DB = -160, 0.625
_MAX_LOOKS = 4
_MAX_SAMPLES = 1 << 20


class TileQuery(BaseModel):
    channel: Annotated[int, Field(ge=1)]
    level: Annotated[int, Field(ge=-8, le=14)]
    index: Annotated[int, Field(ge=0, le=10_000_000)]
    max_frequency_hz: Annotated[int, Field(ge=500, le=24_000)] = 5000
    window_ms: Annotated[int, Field(ge=2, le=50)] = 5


def tile(copy: ChannelCopy, query: TileQuery) -> bytes:
    column_frames = FRAME_S * 2.0**query.level * copy.sample_rate_hz
    edges = (query.index * COLUMNS + np.arange(COLUMNS + 1)) * column_frames
    if query.level >= 0:
        waveform = _stored_extremes(copy, query.index, 1 << query.level)
    else:
        whole = edges.astype(int)
        samples = copy.samples(int(whole[0]), int(whole[-1]) + 1)
        waveform = pcm16(extremes(samples, whole - whole[0])[:-1])

    length = window_frames(query.window_ms / 1000, copy.sample_rate_hz)
    wanted = min(_MAX_LOOKS, int(4 * column_frames / length), _MAX_SAMPLES // (COLUMNS * length))
    looks = max(1, wanted)
    centres = edges[:-1, None] + (np.arange(looks) + 0.5) * column_frames / looks
    starts = (centres.ravel() - length / 2).round().astype(int)
    windows = copy.windows(starts.tolist(), length).reshape(COLUMNS, looks, length)
    top_hz = min(query.max_frequency_hz, copy.sample_rate_hz / 2)
    level_db = spectrogram_db(windows, copy.sample_rate_hz, (np.arange(ROWS) + 0.5) * top_hz / ROWS)
    picture = ((level_db.T[::-1] - FLOOR_DB) / STEP_DB).round().clip(0, 255).astype(np.uint8)
    return waveform + picture.tobytes()


def _stored_extremes(copy: ChannelCopy, index: int, per_column: int) -> bytes:
    peaks = copy.peaks(index * COLUMNS * per_column, COLUMNS * per_column)
    result = np.zeros((COLUMNS, 2), "<i2")
    if len(starts := np.arange(0, len(peaks), per_column)):
        result[: len(starts), 0] = np.minimum.reduceat(peaks[:, 0], starts)
        result[: len(starts), 1] = np.maximum.reduceat(peaks[:, 1], starts)
    return result.tobytes()
