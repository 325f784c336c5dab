"""A vector for each moment of a recording's speech, in which voices differ and sounds do not.

A moment is half a second of speech. In two views of the spectrum, its Baum-Welch statistics are
centred on the recording's own means, which removes the channel. They are projected on the
directions in which whole recordings differ most, against how the moments of one recording differ.
So no speaker labels are needed. Vectors are (moments, dimensions), with unit variance in one voice.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh

from voicecase.engine.arrays import Arrays, Floats, Ints, Mask
from voicecase.engine.features.cepstra import cosines, delta
from voicecase.engine.features.filterbank import Filterbank, mel_energies
from voicecase.engine.models.extractor import Aligner, leading_directions, train_aligner
from voicecase.engine.models.parameters import prefixed, unprefixed
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech

VERSION = 1
MOMENT_FRAMES = 50
LEAST_MOMENTS = 12
_GAUSSIANS, _UBM_FRAMES, _RELEVANCE = 32, 30_000, 4
_VIEW_RANK, _RANK = 120, 100
_STRETCHES = (1.0, 0.93, 1.07)
_OFFSET_SHARE = 0.5
"""How much of the difference between recordings' mean spectra is taken for the voices'."""
_MOST_TRAINING_MOMENTS = 60


class _View(NamedTuple):
    bands: Filterbank
    floor: float
    cepstra: int
    deltas: int


_VIEWS = (
    _View(Filterbank(frame_ms=12, filters=22, low_hz=100, high_hz=3800), 0.001, 18, 14),
    _View(Filterbank(frame_ms=50, step_ms=20, filters=36, low_hz=80, high_hz=1000), 0, 25, 7),
)
_SOFTNESS = 1.35


def measure(speech: Speech) -> Arrays:
    """Log mel bands in each view, and which frames are speech. Empty if there is too little."""
    if speech.active.sum() < LEAST_MOMENTS * MOMENT_FRAMES:
        return {}
    waveform, measured = speech.waveform.resampled(8000), dict[str, Any]()
    for number, view in enumerate(_VIEWS):
        energies, spoken = mel_energies(waveform, speech.active, view.bands, context=2)
        energies = energies[:, 0]
        if view.floor:
            energies += np.float32(view.floor) * (spoken / np.float32(spoken.sum()) @ energies)
        measured |= {
            f"logs {number}": np.log(energies).astype(np.float16),
            f"speech {number}": spoken,
        }
    return measured


def count_of(measured: Arrays) -> int:
    """How many moments it has."""
    return int(measured["speech 0"].sum()) // MOMENT_FRAMES if measured else 0


def frames_of(chosen: Mask, active: Mask) -> Mask:
    """The speech frames of some moments."""
    frames, own = np.flatnonzero(active), np.zeros(len(active), bool)
    own[frames] = chosen[np.arange(len(frames)) * len(chosen) // len(frames)]
    return own


def train(measurements: Sequence[Arrays], run: Run) -> Arrays:
    """From recordings that mostly hold one voice each."""
    model, recordings, moments = dict[str, Floats](), [], []
    for number in range(len(_VIEWS)):
        aligner, wholes, parts = _statistics_of_all(measurements, number, run)
        directions = leading_directions(wholes, min(_VIEW_RANK, len(wholes) // 3))
        directions = (directions / np.linalg.norm(directions, axis=0)).astype(np.float32)
        model |= prefixed(f"{number} ", {**aligner.arrays(), "directions": directions})
        recordings.append(wholes @ directions)
        moments.append(np.concatenate([each @ directions for each in parts]))
    between, within = (x.T @ x / len(x) for x in (np.hstack(recordings), np.hstack(moments)))
    ridge = np.trace(within) / sum(map(len, moments)) * np.eye(len(within))
    spreads, rotation = eigh(between.astype(float), within + ridge)
    return model | {"spreads": spreads[::-1][:_RANK], "rotation": rotation[:, ::-1][:, :_RANK]}


def vectors(model: Arrays, measured: Arrays) -> Floats:
    """A row for each moment. `model["spreads"]` is the variance of voices in each column."""
    views = []
    for number in range(len(_VIEWS)):
        own = unprefixed(f"{number} ", model)
        frames, _ = _frames(measured, number)
        moments, _ = _statistics(frames, Aligner.of(own), count_of(measured))
        views.append(moments @ own["directions"])
    return np.hstack(views) @ model["rotation"]


def _statistics_of_all(
    measurements: Sequence[Arrays], number: int, run: Run
) -> tuple[Aligner, Floats, list[Floats]]:
    """An aligner, a row for each recording and each stretched copy, and each one's moments."""

    def sample(measured: Arrays) -> Floats:
        frames, _ = _frames(measured, number)
        return frames[:: -(-len(frames) * len(measurements) // _UBM_FRAMES)]

    def align(measured: Arrays) -> tuple[list[Floats], Floats]:
        count, wholes = min(count_of(measured), _MOST_TRAINING_MOMENTS), []
        for stretch in reversed(_STRETCHES):
            frames, mean = _frames(measured, number, stretch)
            frames = frames[: len(frames) * count // count_of(measured)]
            moments, whole = _statistics(frames, aligner, count)
            mean[0] = 0  # the level
            wholes.append(whole + _OFFSET_SHARE * (mean * scale).ravel())
        return wholes, moments

    sampled = np.concatenate(list(run.map(sample, measurements)))
    aligner = train_aligner(sampled, _GAUSSIANS, _SOFTNESS, run)
    scale = np.sqrt(aligner.ubm.weights[:, None] / aligner.spread)
    wholes, moments = zip(*run.map(align, measurements), strict=True)
    weights = np.sqrt([len(each) / _MOST_TRAINING_MOMENTS for each in moments])
    rows = (np.array(wholes) - np.mean(wholes, axis=(0, 1))) * weights[:, None, None]
    return aligner, np.concatenate(rows, dtype=np.float32), list(moments)


def _frames(measured: Arrays, number: int, stretch: float = 1) -> tuple[Floats, Floats]:
    """Cepstra and deltas less their mean, and that mean."""
    view = _VIEWS[number]
    transform = _stretching(view.bands, stretch) @ cosines(view.bands.filters, 0, view.cepstra - 1)
    static = measured[f"logs {number}"].astype(np.float32) @ transform
    frames = np.hstack([static, delta(static[:, : view.deltas], 2)])
    frames = frames.compress(measured[f"speech {number}"], axis=0)
    mean = frames.mean(axis=0)
    return frames - mean, mean


def _stretching(bands: Filterbank, stretch: float) -> Floats:
    """Interpolates bands to those of a voice whose frequencies are all so many times higher."""
    mels = np.linspace(
        np.log1p(bands.low_hz / 700), np.log1p(bands.high_hz / 700), bands.filters + 2
    )
    centres_hz, places = 700 * np.expm1(mels[1:-1]), np.arange(bands.filters)
    sources = np.interp(centres_hz / stretch, centres_hz, places)
    return np.maximum(0, 1 - np.abs(places[:, None] - sources)).astype(np.float32)


def _statistics(frames: Floats, aligner: Aligner, count: int) -> tuple[Floats, Floats]:
    """Each moment's offset from the recording's means, and the recording's from the UBM's."""
    ubm, length = aligner.ubm, len(frames) // count
    places: Ints = (np.arange(count) * len(frames) // count)[:, None] + np.arange(length)
    posteriors = np.concatenate(
        [own / total[:, None] for _, own, _, total in ubm.densities(frames)]
    )
    posteriors = posteriors[places]
    counts, sums = posteriors.sum(axis=1), posteriors.transpose(0, 2, 1) @ frames[places]
    totals = counts.sum(axis=0)[:, None] + _RELEVANCE
    means = ((sums.sum(axis=0) + _RELEVANCE * ubm.means) / totals).astype(np.float32)
    roots, deviations = np.sqrt(totals / totals.sum()), np.sqrt(aligner.spread, dtype=np.float32)
    moments = (sums - counts[:, :, None] * means) / (length * deviations * roots)
    return moments.reshape(count, -1), ((means - ubm.means) / deviations * roots).ravel()
