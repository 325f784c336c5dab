"""What reaches an unknown microphone: a room's response, and background noise.

A room is statistical (Polack 1993): sparse early reflections that thicken into Gaussian noise,
which decays exponentially, and faster at high frequencies.
"""

from functools import cache

import numpy as np
from scipy import fft

from voicecase.engine.arrays import Floats
from voicecase.engine.channels.channel import NO_ROOM_DB, Channel, amplitudes, grid_hz
from voicecase.engine.channels.seat import Seat

_FILTER_S = 0.064
_DAMPED_FROM_HZ = 1500
_PERIOD_S = 32
_VOICES = 3


def impulse_response(
    channel: Channel, seat: Seat | None, rng: np.random.Generator
) -> tuple[Floats, int]:
    """Of the room and the microphone together, and the place of its direct sound."""
    rate_hz = channel.sample_rate_hz
    length = round(_FILTER_S * rate_hz)
    gains = amplitudes(channel.response_db, fft.rfftfreq(length, 1 / rate_hz), rate_hz)
    taps = np.roll(fft.irfft(gains), length // 2) * np.hanning(length + 1)[:-1]
    if channel.direct_db < NO_ROOM_DB:
        room = _room(channel, rng)
        if seat:
            hz = np.linspace(0, rate_hz / 2, len(seat.spectrum_db))
            room = seat.reshaped(room, np.interp(hz, grid_hz(rate_hz), channel.response_db))
        size = fft.next_fast_len(len(room) + length, True)
        taps = fft.irfft(fft.rfft(taps, size) * fft.rfft(room, size), size)
    return taps.astype(np.float32), length // 2


def _room(channel: Channel, rng: np.random.Generator) -> Floats:
    rate_hz, reverberation_s = channel.sample_rate_hz, channel.reverberation_s
    time_s = np.arange(round(0.8 * reverberation_s * rate_hz)) / rate_hz
    mixing_s, first_s, damping = rng.uniform((0, 0.001, 0), (0.06, 0.008, 0.8))
    density = np.clip((time_s / (mixing_s + 1e-6)) ** 2, 0.01, 1)
    echoes = rng.standard_normal(len(time_s)) * (rng.random(len(time_s)) < density)
    echoes *= (time_s > first_s) / np.sqrt(density)
    hz = fft.rfftfreq(len(time_s), 1 / rate_hz)
    low = fft.irfft(fft.rfft(echoes) / (1 + (hz / _DAMPED_FROM_HZ) ** 2), len(time_s))
    decay = 10 ** (-3 * time_s / reverberation_s)
    response = low * decay + (echoes - low) * decay ** (1 + damping)
    count = rng.integers(3, 12)
    early = np.zeros(len(time_s))
    signs = rng.choice([-1, 1], count) if rng.random() < 0.3 else 1
    early[(rng.uniform(0.001, 0.03, count) * rate_hz).astype(int)] = signs * rng.uniform(
        0.3, 1, count
    )
    response = _with_energy(response, 1 - channel.early_share)
    response += _with_energy(early, channel.early_share)
    # A mouth beams high frequencies, so more of them arrives directly.
    tilt = (np.clip(hz, 100, 5000) / 800) ** rng.uniform(-0.35, 0.1)
    response = fft.irfft(fft.rfft(response) * tilt, len(time_s)) * 10 ** (-channel.direct_db / 20)
    response[0] += 1
    return response


def _with_energy(response: Floats, energy: float) -> Floats:
    return response * np.sqrt(energy / (response @ response + 1e-20))


def background(channel: Channel, count: int, rng: np.random.Generator) -> Floats:
    """That many samples of the channel's noise, at a power of 1."""
    rate_hz = channel.sample_rate_hz
    size = fft.next_fast_len(min(count, _PERIOD_S * rate_hz), True)
    source = rng.standard_normal(size, np.float32) * np.float32(np.sqrt(1 - channel.unsteadiness))
    if channel.unsteadiness:
        bustle = _bustle(rate_hz)
        stretch = np.roll(bustle, -rng.integers(len(bustle)))[:size]
        source += stretch * np.float32(np.sqrt(channel.unsteadiness))
    gains = amplitudes(channel.noise_db, fft.rfftfreq(size, 1 / rate_hz), rate_hz)
    noise = fft.irfft(fft.rfft(source) * gains, size)
    return np.resize(noise / noise.std(), count)


@cache
def _bustle(rate_hz: int) -> Floats:
    """A few made-up voices and some clatter, with a flat spectrum and a power of 1."""
    rng, count = np.random.default_rng(0), _PERIOD_S * rate_hz
    frame = rate_hz // 25
    frames = 2 * count // frame
    pitches_hz = np.geomspace(105, 220, _VOICES)
    window = np.sin(np.pi * (np.arange(frame) + 0.5) / frame)
    place = np.log1p(fft.rfftfreq(frame, 1 / rate_hz) / 700)

    def wander(per_s: float, length: int) -> Floats:
        knots = rng.standard_normal(round(per_s * _PERIOD_S))
        return np.interp(np.linspace(0, len(knots) - 1, length), np.arange(len(knots)), knots)

    total = np.zeros(count + frame)
    for pitch_hz in pitches_hz:
        cycles = np.cumsum(pitch_hz * np.exp(0.15 * wander(3, count + frame)) / rate_hz)
        source = np.diff(cycles // 1, prepend=0) + 0.04 * rng.standard_normal(count + frame)
        pieces = np.lib.stride_tricks.sliding_window_view(source, frame)[:: frame // 2][:frames]
        shapes = np.cos(np.outer(np.arange(7) * 1.7, place))
        levels = np.column_stack([wander(7, frames) for _ in shapes]) @ shapes
        shaped = fft.irfft(fft.rfft(pieces * window) * np.exp(0.45 * levels)) * window
        total[:count] += shaped[::2].ravel()
        total[frame // 2 :][:count] += shaped[1::2].ravel()
    ring = np.exp(-np.arange(frame) / (0.01 * rate_hz))
    for at in rng.integers(count, size=_PERIOD_S):
        total[at : at + frame] += rng.standard_normal(frame) * ring * rng.uniform(0, 2.5)
    spectrum = fft.rfft(total[:count])
    bands = np.array_split(np.abs(spectrum) ** 2, rate_hz // 50)
    spectrum /= np.sqrt(np.concatenate([np.full(len(band), band.mean()) for band in bands]))
    flat = fft.irfft(spectrum, count)
    return (flat / flat.std()).astype(np.float32)
