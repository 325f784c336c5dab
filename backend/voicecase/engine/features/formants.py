"""Formant tracks, and the cosine coefficients of their shapes.

Each frame's candidates are the resonances of a linear predictor. A Viterbi search then picks three
for every frame of a token, preferring narrow resonances, near those of a neutral vowel, that move
smoothly (after Talkin 1987). Frames are evenly spaced across a token and hear nothing outside it.
Tracks are (tokens, points, formants), in Hz.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from pydantic import Field

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.prediction import predictors, resonances
from voicecase.engine.settings import Frozen

POINTS = 20
"""Across a token."""

_NEUTRAL_HZ = np.array([550.0, 1600.0, 2650.0])
_DISTANCE_COSTS = np.array([0.7, 1.0, 2.0])  # for a factor of e from the neutral vowel
_BANDWIDTH_COST = 1 / 1000  # for 1 Hz
_JUMP_COSTS = np.array([1.5, 4.0, 4.0])  # for a factor of e from frame to frame
_MISSING_COST = 10.0
_EDGE_HZ = 150  # resonances this near to either end only shape the slope of the spectrum
_BLOCK = 200  # tokens


class Tracker(Frozen):
    """The settings of formant tracking by linear prediction."""

    ceiling_hz: int = Field(4000, ge=3000, le=8000, description="The top of the band analysed.")
    order: int = Field(10, ge=6, le=20, description="Of the linear predictor.")
    frame_ms: float = Field(25, ge=10, le=50)
    pre_emphasis: float = Field(0.97, ge=0, lt=1)


def track_times(tokens: Sequence[Segment], tracker: Tracker, points: int = POINTS) -> Floats:
    """The middle of each frame: (tokens, points)."""
    starts, ends = np.array([token[:2] for token in tokens], float).reshape(-1, 2).T
    margins = np.minimum(tracker.frame_ms / 1000, ends - starts) / 2
    return np.linspace(starts + margins, ends - margins, points, axis=1)


def formant_tracks(waveform: Waveform, times_s: Floats, tracker: Tracker) -> Floats:
    """F1, F2 and F3 at those times."""
    waveform = waveform.resampled(2 * tracker.ceiling_hz)
    blocks = np.array_split(times_s, len(times_s) // _BLOCK + 1)
    return np.concatenate([_best_paths(*_candidates(waveform, each, tracker)) for each in blocks])


def shape_coefficients(tracks_hz: Floats, count: int) -> Floats:
    """DCT-II coefficients 0 to count - 1 of each formant, side by side. The 0th is its mean."""
    points = tracks_hz.shape[1]
    cosines = np.cos(np.pi * np.outer(np.arange(points) + 0.5, np.arange(count)) / points)
    cosines[:, 1:] *= 2
    return (tracks_hz.transpose(0, 2, 1) @ cosines / points).reshape(len(tracks_hz), -1)


def _candidates(waveform: Waveform, times_s: Floats, tracker: Tracker) -> tuple[Floats, Floats]:
    """Every rising triple of resonances, (tokens, points, triples, 3), and what each costs."""
    rate_hz, most = waveform.sample_rate_hz, tracker.order // 2
    length = round(tracker.frame_ms / 1000 * rate_hz)
    firsts = np.rint(times_s.ravel() * rate_hz - length / 2).astype(int)
    samples = waveform.samples.take(firsts[:, None] + np.arange(length), mode="clip").astype(float)
    frames = (samples[:, 1:] - tracker.pre_emphasis * samples[:, :-1]) * np.hamming(length - 1)
    spectra = np.fft.rfft(frames, 1 << (length + tracker.order).bit_length())
    polynomials = predictors(spectra.real**2 + spectra.imag**2, tracker.order)
    found_hz, widths_hz = resonances(polynomials, rate_hz)

    real = (found_hz > _EDGE_HZ) & (found_hz < rate_hz / 2 - _EDGE_HZ)
    found_hz = np.where(real, found_hz, rate_hz / 2)
    rising = np.argsort(found_hz, axis=1, kind="stable")[:, :most]
    chosen = rising[:, list(combinations(range(most), 3))]
    rows = np.arange(len(frames))[:, None, None]
    triples_hz = found_hz[rows, chosen]
    costs = np.where(real, widths_hz * _BANDWIDTH_COST, _MISSING_COST)[rows, chosen].sum(axis=2)
    costs += np.abs(np.log(triples_hz / _NEUTRAL_HZ)) @ _DISTANCE_COSTS
    shape = (*times_s.shape, chosen.shape[1])
    return triples_hz.reshape(*shape, 3), costs.reshape(shape)


def _best_paths(triples_hz: Floats, costs: Floats) -> Floats:
    logs, tokens = np.log(triples_hz), np.arange(len(costs))
    totals, earlier = costs[:, 0], []
    for point in range(1, costs.shape[1]):
        jumps = np.abs(logs[:, point, :, None] - logs[:, point - 1, None]) @ _JUMP_COSTS
        ways = totals[:, None] + jumps
        earlier.append(ways.argmin(axis=2))
        totals = ways.min(axis=2) + costs[:, point]
    path = [totals.argmin(axis=1)]
    for best in reversed(earlier):
        path.append(best[tokens, path[-1]])
    return triples_hz[tokens[:, None], np.arange(len(path)), np.array(path[::-1]).T]
