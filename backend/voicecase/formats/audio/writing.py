"""Waveforms to 16-bit WAV."""

import struct
from pathlib import Path
from typing import IO

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.waveform import Waveform

WAV_HEADER_BYTES = 44


def write_wav(target: Path | IO[bytes], waveform: Waveform) -> None:
    """Write 16-bit PCM to a path or an open file. Samples beyond full scale are clipped."""
    if isinstance(target, Path | str):
        with Path(target).open("wb") as file:
            write_wav(file, waveform)
        return
    target.write(wav_header(len(waveform.samples), waveform.sample_rate_hz))
    target.write(pcm16(waveform.samples))


def wav_header(frames: int, sample_rate_hz: int) -> bytes:
    """The header of a mono 16-bit file."""
    return struct.pack(
        "<4sI8sIHHIIHH4sI",
        *(b"RIFF", 36 + 2 * frames, b"WAVEfmt ", 16),
        *(1, 1, sample_rate_hz, 2 * sample_rate_hz, 2, 16),
        *(b"data", 2 * frames),
    )


def pcm16(samples: Floats) -> bytes:
    scaled = samples * np.float32(32768)
    np.rint(scaled, out=scaled)
    return scaled.clip(-32768, 32767, out=scaled).astype("<i2").tobytes()
