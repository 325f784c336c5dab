"""Synthetic tokens whose resonances are known."""

import numpy as np
from scipy.signal import lfilter


def polynomial(frequencies_hz, bandwidths_hz, rate_hz):
    roots = np.exp((2j * np.array(frequencies_hz) - np.array(bandwidths_hz)) * np.pi / rate_hz)
    return np.poly([*roots, *roots.conj()]).real


def pulses(pitch_hz, duration_s, rate_hz):
    """Equal harmonics up to half the sample rate."""
    harmonics_hz = np.arange(pitch_hz, rate_hz / 2, pitch_hz)
    times_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    return np.cos(2 * np.pi * np.outer(times_s, harmonics_hz)).sum(axis=1)


def vowel(start_hz, end_hz, pitch_hz, duration_s=0.2, rate_hz=16000):
    """A glottal source through formants that glide in straight lines."""
    samples = lfilter([1], [1, -0.95], pulses(pitch_hz, duration_s, rate_hz))
    for first, last, width in zip(start_hz, end_hz, (70, 90, 130, 200, 250), strict=False):
        radius = np.exp(-np.pi * width / rate_hz)
        cosines = 2 * radius * np.cos(2 * np.pi * np.linspace(first, last, len(samples)) / rate_hz)
        output = [0.0, 0.0]
        for sample, cosine in zip(samples.tolist(), cosines.tolist(), strict=True):
            output.append(sample + cosine * output[-1] - radius**2 * output[-2])
        samples = np.array(output[2:])
    return (0.3 * samples / np.abs(samples).max()).astype(np.float32)


def nasal(numerator, denominator, pitch_hz, duration_s=0.1, rate_hz=8000):
    samples = lfilter(numerator, denominator, pulses(pitch_hz, 2 * duration_s, rate_hz))
    return (0.3 * samples / np.abs(samples).max())[len(samples) // 2 :].astype(np.float32)
