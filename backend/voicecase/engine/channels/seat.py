"""The very seat of an exhibit: the peaks and notches that its room left in the spectrum.

They move a system's vectors in a way of their own, which no other room of the same kind does. So a
simulated room is reshaped to have them, as far as they can be told from the exhibit's voice.

A long-term spectrum in dB is cut into overlapping bands, and each band into ripples of every
spacing. With V the variance that the population's voices give a ripple, and S what the exhibit has
beyond that, the room's ripple is drawn as

    G · seen + √(1 − G) · simulated,   G = S / (S + V)

Spectra have a bin for each frequency of a 128 ms window.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import fft
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.signal import ShortTimeFFT, get_window

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels.frames import db, frames_of, power_spectra, quiet_frames
from voicecase.engine.features.pitch import median_pitch_hz

_WINDOW_S = 0.128
_MOST_WINDOWS = 1500
_NEAREST = 24
_BAND, _SMOOTH = 48, 32  # bins
_NOISY = (0.6, 0.8, 1), (1, 3, 30)
"""How V grows with the share of a band that is noise."""
_ROUNDS, _STEP_DB = 6, 15
_ENVELOPE_S = 0.02


class FineSpectrum(NamedTuple):
    """A recording's mean spectrum, fine enough to show a room's peaks and notches."""

    speech_db: Floats
    noise_share: Floats
    pitch_hz: float

    @classmethod
    def of(cls, waveform: Waveform, active: Mask) -> "FineSpectrum":
        frames = frames_of(waveform, round(_WINDOW_S * waveform.sample_rate_hz))[: len(active)]
        active = active[: len(frames)]

        def power(chosen: Mask, least_step: int) -> Floats:
            places = np.flatnonzero(chosen)
            step = max(least_step, -(-len(places) // _MOST_WINDOWS))
            return power_spectra(frames[places[::step]])

        speech = power(active, 3)
        noise = power(quiet_frames(np.einsum("ft,ft->f", frames, frames), active), 1).mean(axis=0)
        # In each region the frames count nearly alike, so that no loud harmonic decides it.
        local = uniform_filter1d(speech / (speech.mean(axis=0) + 1e-30), 65, axis=1).clip(0)
        weights = local / (local + 0.1) ** 2
        total = (local * weights).sum(axis=0).clip(1e-9)
        level = (speech * weights).sum(axis=0) / total
        level += 1e-9 * level.max()
        share = np.minimum(noise * weights.sum(axis=0) / total / level, 1)
        return cls(
            db(level * (1 - np.minimum(share, 0.75))), share, median_pitch_hz(waveform, active)
        )


class Seat(NamedTuple):
    """What an exhibit's fine spectrum owes to its room, and how far that can be trusted."""

    spectrum_db: Floats
    """The exhibit's, less the population's."""
    doubt: Floats
    """V, as (spacings, bands)."""

    @classmethod
    def of(cls, heard: FineSpectrum, voices: Sequence[FineSpectrum]) -> "Seat":
        """Against the voices nearest in pitch, whose lowest harmonics lie in the same places."""
        nearest = sorted(voices, key=lambda each: abs(np.log(each.pitch_hz / heard.pitch_hz)))
        voices_db = np.array([each.speech_db for each in nearest[:_NEAREST]])
        mean = voices_db.mean(axis=0)
        doubt = np.mean(np.abs(_ripples(voices_db - mean)) ** 2, axis=0) + 1e-6
        noisy = np.abs(_bands().stft(heard.noise_share)[0]) / _bands().win.sum()
        return cls(heard.speech_db - mean, doubt * np.interp(noisy, *_NOISY))

    def reshaped(self, room: Floats, microphone_db: Floats) -> Floats:
        """A room's response with this seat's spectrum and its own decay, by alternating the two."""
        size = 2 * (len(self.spectrum_db) - 1)
        length = size * max(2, -(-2 * len(room) // size))
        taper = fft.irfft(np.abs(fft.rfft(np.hanning(size), length)) ** 2)
        reach = round(_ENVELOPE_S * size / _WINDOW_S)

        def heard_db(spectrum: Floats) -> Floats:
            """As the window shows it."""
            smeared = fft.rfft(fft.irfft(np.abs(spectrum) ** 2) * taper / taper[0]).real
            return db(np.maximum(smeared[:: length // size], 1e-6 * smeared.mean()))

        def envelope(response: Floats) -> Floats:
            return np.sqrt(uniform_filter1d(response[1:] ** 2, reach).clip(0) + 1e-12)

        target_db = self._drawn(heard_db(fft.rfft(room, length)), microphone_db)
        decay, bins = envelope(room), np.linspace(0, size / 2, length // 2 + 1)
        for number in range(_ROUNDS):
            if number:
                room[1:] *= decay / envelope(room)
            spectrum = fft.rfft(room, length)
            missing_db = (target_db - heard_db(spectrum)).clip(-_STEP_DB, _STEP_DB)
            correction = _minimum_phase(np.interp(bins, np.arange(len(target_db)), missing_db))
            room = fft.irfft(spectrum * correction)[: len(room)]
        return room

    def _drawn(self, simulated_db: Floats, microphone_db: Floats) -> Floats:
        seen, simulated = _ripples(self.spectrum_db - microphone_db), _ripples(simulated_db)
        trust = (self.doubt + np.median(self.doubt, axis=1, keepdims=True)) ** -2
        excess = np.average(np.abs(seen) ** 2 - self.doubt, axis=1, weights=trust)
        strength = np.maximum(excess, np.mean(np.abs(simulated) ** 2, axis=1))[:, None]
        gain = strength / (strength + self.doubt)
        change = gain * seen + (np.sqrt(1 - gain) - 1) * simulated
        return simulated_db + _bands().istft(change, k1=len(simulated_db))


@cache
def _bands() -> ShortTimeFFT:
    return ShortTimeFFT(get_window("hann", _BAND), _BAND // 4, 1)


def _ripples(spectra_db: Floats) -> Floats:
    """Complex, and without the smooth shape, which is the microphone's."""
    return _bands().stft(spectra_db - gaussian_filter1d(spectra_db, _SMOOTH, mode="nearest"))


def _minimum_phase(gains_db: Floats) -> Floats:
    cepstrum = fft.irfft(gains_db * (np.log(10) / 20))
    cepstrum[1 : len(gains_db) - 1] *= 2
    cepstrum[len(gains_db) :] = 0
    return np.exp(fft.rfft(cepstrum))
