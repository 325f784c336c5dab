"""Background noise: made up, cut from an exhibit's pauses, or taken from a recording."""

from collections.abc import Callable, Sequence

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.speech import speech_segments
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import NoiseSource

_FADE_S = 0.01
_GUARD_BEFORE_S, _GUARD_AFTER_S = 0.05, 0.1
"""Kept clear of speech, whose quiet edges and echo would carry the voice into the noise."""
_SHORTEST_PAUSE_S = 0.08
_PERIOD_S = 32
_MUTED = 2**-15

_AMPLITUDES: dict[NoiseSource, Callable[[Floats], Floats]] = {
    "white": np.ones_like,
    "pink": lambda hz: (hz > 50) / np.sqrt(hz + 1),
    "ventilation": lambda hz: (hz > 20) / np.hypot(hz, 150),
}


def coloured(source: NoiseSource, like: Waveform, rng: np.random.Generator) -> Waveform:
    """Steady Gaussian noise, with the length and rate of another waveform."""
    rate_hz = like.sample_rate_hz
    period = min(int(like.duration_s) + 1, _PERIOD_S) * rate_hz
    spectrum = np.fft.rfft(rng.standard_normal(period, dtype=np.float32))
    spectrum *= _AMPLITUDES[source](np.fft.rfftfreq(period, 1 / rate_hz))
    return Waveform(np.resize(np.fft.irfft(spectrum, period), len(like.samples)), rate_hz)


def looped(noise: Waveform, like: Waveform, rng: np.random.Generator) -> Waveform:
    """Recorded noise from a random place onwards, repeated to the length of another waveform."""
    samples = noise.resampled(like.sample_rate_hz).samples
    middle = len(samples) // 2
    loop = _crossfaded([samples[middle:], samples[:middle]], like.sample_rate_hz)
    loop = np.roll(loop, -rng.integers(len(loop)))
    return Waveform(np.resize(loop, len(like.samples)), like.sample_rate_hz)


def pauses(active: Mask) -> tuple[Segment, ...]:
    """The stretches without speech, less a margin at each end."""
    inner = (
        Segment(pause.start_s + _GUARD_AFTER_S, pause.end_s - _GUARD_BEFORE_S)
        for pause in speech_segments(~active)
    )
    return tuple(pause for pause in inner if pause.duration_s >= _SHORTEST_PAUSE_S)


def joined(pieces: Sequence[Floats], sample_rate_hz: int) -> Waveform:
    """Pieces of noise as one, without clicks. Those that were muted are left out."""
    audible = [piece for piece in pieces if np.abs(piece).max(initial=0) > _MUTED]
    return Waveform(_crossfaded(audible, sample_rate_hz), sample_rate_hz)


def _crossfaded(pieces: Sequence[Floats], rate_hz: int) -> np.ndarray:
    """Overlap neighbours at constant power. Pieces too short for both their fades are left out."""
    fade = round(_FADE_S * rate_hz)
    rising = np.sin(np.linspace(0, np.pi / 2, fade, dtype=np.float32))
    parts: list[Floats] = [np.zeros(0, np.float32)]
    for piece in (piece for piece in pieces if len(piece) >= 2 * fade):
        start = piece[:fade]
        if len(parts) > 1:
            start = parts.pop() * rising[::-1] + start * rising
        parts += [start, piece[fade:-fade], piece[-fade:]]
    return np.concatenate(parts)
