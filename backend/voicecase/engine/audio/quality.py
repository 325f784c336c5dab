"""How good a recording is: its net speech, noise, level, clipping and real bandwidth.

    snr_db = 10 log10((power of speech frames - power of pauses) / power of pauses)

Bandwidth is read from the long-term spectrum of the louder frames. It ends at the first cliff, such
as a filter, a codec or an earlier sample rate leaves, or else where the spectrum fades out.
"""

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.speech import FRAME_S, detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.settings import Frozen

SILENT_DBFS = -120.0
_SILENT_POWER = 10 ** (SILENT_DBFS / 10)
_FEWEST_PAUSE_FRAMES = 10
_WINDOW_S = 0.032
_WINDOWS_PER_BLOCK = 256
_FADED_DB = 65
_CLIFF_DB = 22
_LOWEST_CLIFF_HZ = 2500
_CLIPPED = 0.995


class Quality(Frozen):
    """Plain measures of a recording, or of its marked speech."""

    net_speech_s: float
    snr_db: float | None
    """None without speech, or without pauses in which to measure the noise."""
    level_dbfs: float
    """Of the speech, or of everything if there is none. A full-scale square wave is 0."""
    clipping: float
    """The proportion of samples that are flattened against the recording's peak."""
    bandwidth_hz: float
    """0 for silence."""


def measure_quality(waveform: Waveform, active: Mask | None = None) -> Quality:
    """`active` is the result of `detect_speech`, for a caller who already has it."""
    meter = QualityMeter(waveform.sample_rate_hz)
    meter.add(waveform.samples)
    return meter.quality(detect_speech(waveform) if active is None else active)


class QualityMeter:
    """Quality block by block. Every block but the last holds a whole number of seconds."""

    def __init__(self, sample_rate_hz: int) -> None:
        self._rate_hz = sample_rate_hz
        length = 64 * max(1, round(_WINDOW_S * sample_rate_hz / 64))  # so that the FFT is quick
        self._window = np.kaiser(length, 11).astype(np.float32)
        self._spectrum = np.zeros(len(self._window) // 2 + 1)
        self._powers: list[Floats] = [np.zeros(0, np.float32)]
        self._clipped: list[tuple[float, int]] = []
        self._samples = 0

    def add(self, samples: Floats) -> None:
        if not len(samples):
            return
        samples = np.ascontiguousarray(samples)
        self._samples += len(samples)
        self._powers.append(_frame_powers(samples, self._rate_hz))
        self._clipped.append(_peak_and_clipped(samples))
        if len(samples) >= len(self._window):
            self._spectrum += _loud_spectrum(samples, self._window) * len(samples)

    def quality(self, active: Mask) -> Quality:
        powers = np.concatenate(self._powers)[: len(active)].astype(np.float64)
        speaking = active[: len(powers)]
        heard = powers[speaking] if speaking.any() else powers
        power = float(heard.mean()) if len(heard) else 0.0
        peak = max((peak for peak, _ in self._clipped), default=0.0)
        clipped = sum(count for top, count in self._clipped if top >= _CLIPPED * peak)
        audible = power > _SILENT_POWER
        return Quality(
            net_speech_s=round(int(active.sum()) * FRAME_S, 2),
            snr_db=_snr_db(powers, speaking),
            level_dbfs=round(10 * np.log10(power), 1) if audible else SILENT_DBFS,
            clipping=clipped / self._samples if audible else 0.0,
            bandwidth_hz=_bandwidth_hz(self._spectrum, self._rate_hz) if audible else 0.0,
        )


def _frame_powers(samples: Floats, rate_hz: int) -> Floats:
    step = rate_hz * FRAME_S
    count, length = int(len(samples) / step + 1e-6), int(step + 1e-6)
    if rate_hz % round(1 / FRAME_S) == 0 or not count:
        frames = samples[: count * length].reshape(count, length)
    else:
        starts = (np.arange(count) * step).astype(int)
        frames = np.lib.stride_tricks.sliding_window_view(samples, length)[starts]
    mean = np.einsum("ft->f", frames) / length
    return np.maximum(np.einsum("ft,ft->f", frames, frames) / length - mean**2, 0)


def _peak_and_clipped(samples: Floats) -> tuple[float, int]:
    """The peak, and how many samples lie at it right after another that does."""
    peak = float(max(samples.max(), -samples.min()))
    flat = (samples >= _CLIPPED * peak) | (samples <= -_CLIPPED * peak)
    pairs = int(np.count_nonzero(flat[1:] & flat[:-1]))
    # The crest of one smooth wave is flat too, so a few such samples are no sign of clipping.
    return peak, int(np.count_nonzero(flat)) if pairs >= 8 else 0


def _snr_db(powers: Floats, speaking: Mask) -> float | None:
    # Digital silence is a gap in the recording, and says nothing about its noise.
    if not speaking.any() or np.count_nonzero(~speaking) < _FEWEST_PAUSE_FRAMES:
        return None
    pauses = powers[~speaking & (powers > _SILENT_POWER)]
    if len(pauses) < _FEWEST_PAUSE_FRAMES:
        # Every pause was edited or gated to silence. The quietest sound left bounds the noise.
        audible = powers[powers > _SILENT_POWER]
        if len(audible) < _FEWEST_PAUSE_FRAMES:
            return None
        pauses = np.partition(audible, _FEWEST_PAUSE_FRAMES - 1)[:_FEWEST_PAUSE_FRAMES]
    # Breaths, clicks and missed speech would swamp a plain mean.
    noise = pauses[pauses <= 4 * np.median(pauses)].mean()
    return round(float(10 * np.log10(max(powers[speaking].mean() / noise - 1, 0.01))), 1)


def _loud_spectrum(samples: Floats, window: Floats) -> Floats:
    """The mean power spectrum of the louder half of some windows, less each bin's outliers."""
    count = min(_WINDOWS_PER_BLOCK, 2 * len(samples) // len(window))
    starts = np.linspace(0, len(samples) - len(window), count).astype(int)
    frames = np.lib.stride_tricks.sliding_window_view(samples, len(window))[starts]
    frames = frames - frames.mean(axis=1, keepdims=True)
    louder = frames[np.argsort(np.einsum("ft,ft->f", frames, frames))[count // 2 :]]
    power = np.sort(np.abs(np.fft.rfft(louder * window)) ** 2, axis=0)
    return power[: len(power) - len(power) // 30].mean(axis=0)


def _bandwidth_hz(spectrum: Floats, rate_hz: int) -> float:
    if not spectrum.any():
        return 0.0
    bin_hz = rate_hz / 2 / (len(spectrum) - 1)
    level = 10 * np.log10(spectrum + spectrum.max() * 1e-14)
    # A running median ignores whistles, which say nothing about the channel.
    padded = np.pad(level, 8, mode="edge")
    smooth = np.sort(np.lib.stride_tricks.sliding_window_view(padded, 17))[:, 8]
    above = np.maximum.accumulate(smooth[::-1])[::-1]
    edge = int(np.flatnonzero(above > smooth.max() - _FADED_DB)[-1])
    span = round(600 / bin_hz)
    first = round(_LOWEST_CLIFF_HZ / bin_hz)
    drops = above[first:-span] - above[first + span :]
    if len(cliffs := np.flatnonzero(drops >= _CLIFF_DB)):
        top = first + int(cliffs[0])
        edge = min(edge, int(np.flatnonzero(above > above[top] - _CLIFF_DB)[-1]))
    return float(min(round(edge * bin_hz, -1), rate_hz / 2))
