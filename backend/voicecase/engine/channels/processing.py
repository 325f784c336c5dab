"""What recorders and networks do to a signal: noise suppression, gain control and overload.

Products differ in their details, so those are drawn at random.
"""

import numpy as np
from scipy import fft, signal

from voicecase.engine.arrays import Floats
from voicecase.engine.channels.channel import Channel

_FRAME_S = 0.032
_STEP_S = 0.005


def suppressed(samples: Floats, channel: Channel, rng: np.random.Generator) -> Floats:
    """Spectral subtraction (Berouti et al. 1979), from the spectrum of the quietest frames."""
    size = round(_FRAME_S * channel.sample_rate_hz)
    half, (excess, memory, exponent) = size // 2, rng.uniform((1, 0, 0.5), (3, 0.7, 1))
    window = np.sin(np.pi * (np.arange(size, dtype=np.float32) + 0.5) / size)
    padded = np.pad(samples, (half, size + -len(samples) % size))
    spectra = fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, size)[::half] * window)
    power = spectra.real**2 + spectra.imag**2
    totals = power.sum(axis=1)
    noise = power[totals <= np.percentile(totals, 15)].mean(axis=0)
    power = signal.lfilter([1 - memory], [1, -memory], power, axis=0).astype(np.float32)
    kept = np.maximum(1 - np.float32(excess) * noise / (power + np.float32(1e-20)), 0)
    gains = np.maximum(kept ** np.float32(exponent), 10 ** (-channel.suppression_db / 20))
    frames = fft.irfft(spectra * gains) * window
    return (frames[1:, :half] + frames[:-1, half:]).ravel()[: len(samples)]


def gain_controlled(samples: Floats, channel: Channel, rng: np.random.Generator) -> Floats:
    """The gain follows either the recent power, or the recent peaks."""
    step = round(_STEP_S * channel.sample_rate_hz)
    frames = np.pad(samples, (0, -len(samples) % step)).reshape(-1, step)
    power = np.einsum("ft,ft->f", frames, frames, dtype=float)
    power = power / power.mean() + 1e-9
    follows_peaks, most_db = rng.random() < 0.5, rng.uniform(10, 35)
    memory = np.exp(-_STEP_S / (0.01 if follows_peaks else channel.recovery_s))
    level_db = 10 * np.log10(signal.lfilter([1 - memory], [1, -memory], power, zi=[memory])[0])
    if follows_peaks:
        fall_db = np.arange(len(power)) * _STEP_S * 8.7 / channel.recovery_s
        level_db = np.maximum.accumulate(level_db + fall_db) - fall_db
    if rng.random() < 0.3:  # it looks ahead
        ahead = round(rng.uniform(0.2, 1) * min(channel.recovery_s, 0.3) / _STEP_S)
        level_db = np.pad(level_db, (0, ahead), "edge")[ahead:]
    if channel.compression < 0:
        level_db = np.minimum(level_db + rng.uniform(5, 15), 0)
    gains = 10 ** (np.clip(-channel.compression * level_db, -most_db, most_db) / 20)
    gains = gains.astype(np.float32)
    ramps = np.diff(gains, prepend=gains[0])[:, None] * np.linspace(-1, 0, step, dtype=np.float32)
    return (frames * (gains[:, None] + ramps)).ravel()[: len(samples)]


def overloaded(samples: Floats, channel: Channel, rng: np.random.Generator) -> Floats:
    """Limited at the channel's headroom, softly or by clipping."""
    limit = samples.std() * np.float32(10 ** (channel.headroom_db / 20))
    return np.tanh(samples / limit) * limit if rng.random() < 0.5 else samples.clip(-limit, limit)
