"""Background noise: made up, cut from an exhibit's pauses, or taken from a recording."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.speech import FRAME_S, detect_speech, speech_segments
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import NoiseSource

_FADE_S = 0.01
_QUIET_FRAMES = 15
_QUIET_SHARE = 0.07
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


def quietest(waveform: Waveform) -> Waveform:
    """The quietest moments that hold no speech, joined. Breaths and echoes are louder."""
    step = round(FRAME_S * waveform.sample_rate_hz)
    frames = waveform.samples[: len(waveform.samples) // step * step].reshape(-1, step)
    power = np.einsum("ft,ft->f", frames, frames, dtype=float)
    audible = minimum_filter1d(power, _QUIET_FRAMES) > step * _MUTED**2 / 100
    power = uniform_filter1d(power, _QUIET_FRAMES)
    quiet = audible & (
        power <= np.quantile(power[audible], _QUIET_SHARE) if audible.any() else False
    )
    pauses = maximum_filter1d(quiet, _QUIET_FRAMES - 4) & ~detect_speech(waveform)[: len(quiet)]
    pieces = [waveform.between(start, end).samples for start, end, _ in speech_segments(pauses)]
    return joined(pieces, waveform.sample_rate_hz).between(0, _PERIOD_S)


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
