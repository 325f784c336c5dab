"""A source-filter synthesiser (Fant 1960), filtering 10 ms frames in the frequency domain.

    speech = (glottal pulses + breath) × tilt × vocal tract + frication

Every track has one row a frame.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.waveform import Waveform

FRAMES_PER_S = 100
_SPAN = 4
"""Frames that one filtered frame covers: two for its window, and two for the tract to ring."""
_NOSE_BANDWIDTH_HZ = 200


@dataclass(frozen=True)
class Tracks:
    pitch_hz: Floats
    voicing: Floats
    formants_hz: Floats
    bandwidths_hz: Floats
    nasality: Floats
    """From 0 to 1: how deep the antiresonance is."""
    antiresonance_hz: Floats
    frication: Floats
    frication_hz: Floats
    tilt_hz: float
    """Where the voice source starts to fall by 6 dB an octave."""
    breath: float


def synthesise(tracks: Tracks, sample_rate_hz: int, rng: np.random.Generator) -> Waveform:
    hop, frames = sample_rate_hz // FRAMES_PER_S, len(tracks.pitch_hz)
    hz = fft.rfftfreq(_SPAN * hop, 1 / sample_rate_hz).astype(np.float32)
    noise = _spectra(rng.standard_normal((frames + 1) * hop, dtype=np.float32), hop)
    pulses = _spectra(_pulses(tracks.pitch_hz, sample_rate_hz), hop)

    tract = _tract(tracks, hz) / (1 + 1j * hz / tracks.tilt_hz)
    hiss = np.exp(-8 * (hz / tracks.frication_hz[:, None].astype("f4") - 1) ** 2)
    spectra = (pulses + tracks.breath * noise) * _scaled(tract, tracks.voicing)
    spectra += noise * _scaled(hiss, tracks.frication)

    pieces = fft.irfft(spectra).reshape(frames, _SPAN, hop)
    samples = np.zeros((frames + _SPAN, hop), np.float32)
    for lag in range(_SPAN):
        samples[lag : lag + frames] += pieces[:, lag]
    return Waveform(samples.ravel()[hop // 2 : hop // 2 + frames * hop], sample_rate_hz)


def _pulses(pitch_hz: Floats, rate_hz: int) -> Floats:
    """A pulse train of unit power, each pulse shared between the samples on either side of it."""
    hop = rate_hz // FRAMES_PER_S
    cycles = np.concatenate([[0], np.cumsum(pitch_hz) / FRAMES_PER_S])
    places = np.interp(np.arange(1, cycles[-1]), cycles, np.arange(len(cycles)) * hop)
    before, heights = places.astype(int), np.sqrt(np.diff(places, prepend=0))
    train = np.zeros((len(pitch_hz) + 1) * hop, np.float32)
    train[before] = heights * (1 - places + before)
    train[before + 1] = heights * (places - before)
    return train - train.mean()


def _spectra(source: Floats, hop: int) -> np.ndarray:
    windows = np.lib.stride_tricks.sliding_window_view(source, 2 * hop)[::hop]
    return fft.rfft(windows * np.hanning(2 * hop + 1)[:-1].astype("f4"), _SPAN * hop)


def _tract(tracks: Tracks, hz: Floats) -> np.ndarray:
    """Resonances in cascade, and the antiresonance of a nasal."""

    def inverse_resonance(centre_hz: Floats, bandwidth_hz: Floats | float) -> np.ndarray:
        damping = (bandwidth_hz / centre_hz).astype("f4")[:, None]
        ratio = hz / centre_hz.astype("f4")[:, None]
        return 1 - ratio**2 + 1j * (damping * ratio)

    inverse = np.ones((len(tracks.pitch_hz), len(hz)), np.complex64)
    for centre_hz, bandwidth_hz in zip(tracks.formants_hz.T, tracks.bandwidths_hz.T, strict=True):
        inverse *= inverse_resonance(centre_hz, bandwidth_hz)
    # A pole at the same frequency cancels the zero, until nasality broadens it.
    nose = inverse_resonance(tracks.antiresonance_hz, _NOSE_BANDWIDTH_HZ)
    inverse *= inverse_resonance(
        tracks.antiresonance_hz, _NOSE_BANDWIDTH_HZ * (1 + 6 * tracks.nasality)
    )
    # A real tract has further resonances without end, which lift those below them.
    higher = np.exp((np.minimum(hz, 4500) / 2350) ** 2)
    return nose * higher / inverse


def _scaled(response: np.ndarray, amplitude: Floats) -> np.ndarray:
    """Filters that give white noise of unit power each frame's amplitude."""
    power = np.mean(response.real**2 + response.imag**2, axis=1)
    return response * (amplitude / np.sqrt(power)).astype("f4")[:, None]
