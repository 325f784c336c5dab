"""Sending a recording through a channel."""

from functools import cache

import numpy as np
from scipy import signal

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels import processing
from voicecase.engine.channels.acoustics import background, impulse_response
from voicecase.engine.channels.channel import NO_OVERLOAD_DB, SNR_BAND_HZ, Channel
from voicecase.engine.channels.seat import Seat
from voicecase.engine.conditions.chain import CodecStep
from voicecase.engine.conditions.codecs import transcode
from voicecase.engine.conditions.noise import looped

_CODING_DBFS = -26


def rendered(
    waveform: Waveform,
    channel: Channel,
    equipment_seed: int,
    noise_seed: int,
    noise: Waveform | None = None,
    seat: Seat | None = None,
) -> Waveform:
    """The recording on the same timeline, at the channel's rate.

    Recordings with one `equipment_seed` share the very room and devices. `noise` and `seat` are
    the exhibit's own.
    """
    rate_hz = channel.sample_rate_hz
    waveform = waveform.resampled(rate_hz)
    count = len(waveform.samples)
    if not waveform.samples.any():
        return waveform
    equipment, rng = np.random.default_rng(equipment_seed), np.random.default_rng(noise_seed)
    taps, direct = impulse_response(channel, seat, equipment)
    samples = _at(signal.oaconvolve(waveform.samples, taps)[direct : direct + count], 0)
    own = noise if channel.own_noise else None
    added = looped(own, waveform, rng).samples if own else background(channel, count, rng)
    gain = _in_band(samples, rate_hz) / _in_band(added, rate_hz) * 10 ** (-channel.snr_db / 20)
    added = np.multiply(added, gain, dtype=np.float32)
    if not channel.line_noise:
        samples += added
    if channel.suppression_db:
        samples = processing.suppressed(samples, channel, equipment)
    if channel.compression:
        samples = processing.gain_controlled(samples, channel, equipment)
    if channel.headroom_db < NO_OVERLOAD_DB:
        samples = processing.overloaded(samples, channel, equipment)
    samples = _coded(samples, channel.earlier_codec, rate_hz)
    if channel.line_noise:
        samples = _at(samples, 0) + added
    samples = _coded(samples, channel.last_codec, rate_hz)
    return Waveform(_at(samples, channel.level_dbfs).clip(-1, 1), rate_hz)


def _at(samples: Floats, level_db: float) -> Floats:
    gain = 10 ** (level_db / 20) / (float(samples.std()) + 1e-20)
    return np.multiply(samples, gain, dtype=np.float32)


def _in_band(samples: Floats, rate_hz: int) -> float:
    return float(signal.sosfilt(_band(rate_hz), samples).std()) + 1e-20


@cache
def _band(rate_hz: int) -> Floats:
    return signal.butter(3, SNR_BAND_HZ, "bandpass", fs=rate_hz, output="sos").astype(np.float32)


def _coded(samples: Floats, codec: CodecStep | None, rate_hz: int) -> Floats:
    if codec is None:
        return samples
    coded = transcode(Waveform(_at(samples, _CODING_DBFS), rate_hz), codec).resampled(rate_hz)
    return np.pad(coded.samples[: len(samples)], (0, max(0, len(samples) - len(coded.samples))))
