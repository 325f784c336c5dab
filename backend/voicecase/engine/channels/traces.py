"""The traces that a channel leaves in speech.

Apart from the two spectra, they are measures of how band levels move: what is left of a channel
after a system has removed a recording's mean spectrum, and so what can mislead it. They depend
little on the voice, and on how much of the recording is pauses.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import fft
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels.channel import SNR_BAND_HZ, grid_hz
from voicecase.engine.channels.frames import db, frames_of, power_spectra, quiet_frames

_RATE_HZ = 8000
_SIZE = 256
_EDGES = np.array([300, 700, 1300, 2200, 3300]) * _SIZE // _RATE_HZ
_SPECTRUM_S = 0.064
_MOST_WINDOWS = 800
_RIPPLE_SIZE = 2048
_RIPPLE_BINS = slice(180, 820)  # 700 to 3,200 Hz
_RIPPLE_DELAYS = slice(18, 330)  # 3.6 to 66 ms

KINDS = {"noise": 9, "dynamics": 19, "decay": 14, "texture": 12}
"""How many of the measures, in order, say most about each."""


@dataclass(frozen=True)
class Spectra:
    """Power densities in dB, at the frequencies of `grid_hz`."""

    speech_db: Floats
    noise_db: Floats


def spectra(waveform: Waveform, active: Mask) -> Spectra:
    """Of the speech less the noise, and of the quietest moments."""
    rate_hz = waveform.sample_rate_hz
    size = round(_SPECTRUM_S * rate_hz)
    frames = frames_of(waveform, size)[: len(active)]
    quiet = quiet_frames(np.einsum("ft,ft->f", frames, frames), active[: len(frames)])
    weights = _onto_grid(size, rate_hz)

    def density(chosen: Mask) -> Floats:
        places = np.flatnonzero(chosen)
        places = places[:: -(-len(places) // _MOST_WINDOWS)]
        return weights @ power_spectra(frames[places]).mean(axis=0)

    speech, noise = density(active[: len(frames)]), density(quiet)
    floor = 1e-9 * speech.max()
    return Spectra(db(np.maximum(speech - noise, 0.1 * speech) + floor), db(noise + floor))


def ripple(waveform: Waveform, active: Mask) -> Floats:
    """The fine structure of the long-term spectrum, from each half of the speech: (2, delays).

    It is a cepstrum in dB, over the delays of a room's reflections. A voice leaves next to none
    above its first harmonics, and a seat in a room leaves a pattern of its own.
    """
    frames = frames_of(waveform.resampled(_RATE_HZ), _RIPPLE_SIZE)[: len(active)]
    places = np.flatnonzero(active[: len(frames)])
    places = places[:: max(5, -(-len(places) // _MOST_WINDOWS))]
    power = power_spectra(frames[places])[:, _RIPPLE_BINS]
    envelope = uniform_filter1d(power, 129, axis=1) + np.float32(1e-9) * power.mean() + 1e-30
    weights = envelope / (envelope + np.float32(0.2) * envelope.mean(axis=0))
    halves = [
        db((power[half] / envelope[half] * weights[half]).sum(0) / weights[half].sum(0) + 1e-6)
        for half in np.array_split(np.arange(len(places)), 2)
    ]
    return fft.dct(halves, norm="ortho")[:, _RIPPLE_DELAYS] / np.sqrt(power.shape[1])


def floors(waveform: Waveform, active: Mask) -> Floats:
    """The noise in each of a dozen bands, in dB against the speech in all of them."""
    heard = spectra(waveform.resampled(_RATE_HZ), active)
    bands = (10 ** (heard.noise_db[6:-6] / 10)).reshape(-1, 3).mean(axis=1)
    return db(bands / in_band(heard.speech_db, _RATE_HZ))


def in_band(spectrum_db: Floats, sample_rate_hz: int) -> float:
    """The mean power density over the band of the SNR."""
    hz = grid_hz(sample_rate_hz)
    widths = np.gradient(hz) * (hz >= SNR_BAND_HZ[0]) * (hz <= SNR_BAND_HZ[1])
    return float(10 ** (spectrum_db / 10) @ widths / widths.sum())


def measures(waveform: Waveform, active: Mask) -> Floats:
    """The measures of `KINDS`, from a recording with a second or more of speech."""
    frames = frames_of(waveform.resampled(_RATE_HZ), _SIZE)[: len(active)]
    active = active[: len(frames)]
    spectrum = fft.rfft(frames * np.hanning(_SIZE).astype(np.float32))
    power = spectrum.real**2 + spectrum.imag**2
    bands = np.add.reduceat(power[:, : _EDGES[-1]], _EDGES[:-1], axis=1)
    bands /= bands[active].mean(axis=0) + np.float32(1e-20)
    total = power[:, _EDGES[0] : _EDGES[-1]].sum(axis=1)
    quiet = quiet_frames(uniform_filter1d(total, 5), active)
    levels, level = db(bands + 1e-6), db(total / total[active].mean() + 1e-6)
    loud = active & (level >= np.median(level[active]))
    power += np.float32(1e-7) * power[active].mean()
    return np.concatenate(
        [
            _noise(levels, power, quiet, active),
            _dynamics(levels, level, active, frames),
            _decay(levels, level, active),
            _texture(spectrum, power, loud),
        ]
    )


def _noise(levels: Floats, power: Floats, quiet: Mask, active: Mask) -> Floats:
    """The floor in each band, and how steady the pauses are."""
    floors = levels[quiet].mean(axis=0)
    around = maximum_filter1d(quiet, 21) & ~active | quiet
    above = levels[around] - floors
    fine = np.log(power[quiet, _EDGES[0] : _EDGES[-1]])
    fine -= fine.mean(axis=0)
    return np.array(
        [
            *floors,
            *np.log1p(np.median(np.abs(above - np.median(above, axis=0)), axis=0)[[0, 2]]),
            np.log1p(np.median(above.mean(axis=1)).clip(0)),
            np.log1p(np.median(np.abs(above[:, 0] - above[:, 2]))),
            (fine - fine.mean(axis=1, keepdims=True)).std(),
        ]
    )


def _dynamics(levels: Floats, level: Floats, active: Mask, frames: Floats) -> Floats:
    """How the speech's level is spread, in each band and overall."""
    spoken, overall = levels[active], level[active]
    peaks = maximum_filter1d(overall, 40)
    together = np.corrcoef(spoken.T + 1e-6 * np.arange(len(spoken)))
    crests = np.abs(frames[active, _SIZE // 2 - 40 : _SIZE // 2 + 40]).max(axis=1)
    return np.array(
        [
            *np.percentile(spoken, [15, 50, 85], axis=0).ravel(),
            *np.diff(np.percentile(overall, [40, 70, 97])),
            np.log(np.subtract(*np.percentile(peaks, [80, 20])) + 0.2),
            np.subtract(*db(np.percentile(crests, [98, 80]) ** 2 + 1e-20)),
            *together[0, 1:],
        ]
    )


def _decay(levels: Floats, level: Floats, active: Mask) -> Floats:
    """How fast levels can fall and rise."""

    def changes(values: Floats, lag: int) -> Floats:
        lag = min(lag, len(values) // 2)
        return (values[lag:] - values[:-lag])[active[:-lag]]

    brief = np.percentile(changes(levels, 3), [4, 96], axis=0)
    longer = np.percentile(changes(levels, 9), 4, axis=0)
    slow = [np.percentile(changes(level, lag), 4) for lag in (18, 30)]
    return np.log(np.abs([*brief.ravel(), *longer, *slow]) + 0.5)


def _texture(spectrum: Floats, power: Floats, loud: Mask) -> Floats:
    """Of loud frames: how sharp their pulses, harmonics and formants are, and how these change."""
    places = np.flatnonzero(loud[:-2])
    places = places[:: -(-len(places) // _MOST_WINDOWS)]
    now, next_, later = (np.log(power[places + n, _EDGES[0] : _EDGES[-1]]) for n in range(3))
    mean = now.mean(axis=0)
    cepstra = [fft.dct(each - mean, norm="ortho") for each in (now, next_, later)]
    smooth = cepstra[0] * (np.arange(len(mean)) < 14)
    envelope = fft.idct(smooth, norm="ortho") + mean
    ripple, ripple_later = now - envelope, later - envelope
    flat = np.zeros_like(spectrum[places])
    flat[:, _EDGES[0] : _EDGES[-1]] = spectrum[places, _EDGES[0] : _EDGES[-1]]
    flat[:, _EDGES[0] : _EDGES[-1]] *= np.exp(-envelope / 2)
    pulses = fft.irfft(flat)[:, _SIZE // 4 : -_SIZE // 4] ** 2
    thirds = np.array_split(np.arange(len(mean)), 3)
    return np.log(
        np.array(
            [
                np.median((pulses**2).mean(axis=1) / (pulses.mean(axis=1) ** 2 + 1e-20)),
                *(ripple[:, third].std() for third in thirds),
                *(np.median((ripple - ripple_later)[:, third].std(axis=1)) for third in thirds),
                *(cepstra[0][:, low:high].std() for low, high in ((1, 4), (4, 9), (9, 14))),
                *(np.median(np.abs(each - cepstra[0])[:, 1:14]) for each in cepstra[1:]),
            ]
        )
        + 1e-3
    )


@cache
def _onto_grid(size: int, rate_hz: int) -> Floats:
    hz, grid = fft.rfftfreq(size, 1 / rate_hz), grid_hz(rate_hz)
    weights = np.array([np.interp(hz, grid, row) for row in np.eye(len(grid))])
    return weights / weights.sum(axis=1, keepdims=True)
