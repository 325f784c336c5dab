"""Finding a recording that was played into a room, by how its band levels rise and fall.

A room moves spectral peaks, but leaves the rhythm of syllables in each band. Contours are the
levels of six bands, about 21 times a second. The two seconds from each strong onset make a vector,
and vectors that agree in the signs of random projections (Charikar 2002) propose a pair and an
offset. In a copy, the contours then correlate all along. Another reading of the same text, or
other speech after one announcement, soon falls out of step.

Contours are bytes, as (frames, bands). They hint at the words, so they stay with the audio.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicecase.engine.arrays import Floats, Ints

Contours = NDArray[np.int8]

EDGES = (18, 29, 42, 58, 77, 99, 124)
"""Bins of a 256-point spectrum at 4 kHz: 280 to 1,940 Hz."""
BANDS = len(EDGES) - 1
POOLED = 3
"""Frames of 16 ms, in each of these."""

_FLOOR = 0.02  # of a band's mean
_ECHO = 0.45 ** np.arange(6)
_TREND = 21
_STEPS = 24  # in a neper
_REACH, _BEFORE, _LENGTH = 7, 4, 42
_TABLES, _BITS, _NEIGHBOURS = 16, 18, 6
_LEAST_COSINE, _MOST_TRIES = 0.6, 4
_AROUND, _LEAST_FRAMES, _AMPLE_FRAMES, _STRETCH = 1250, 170, 420, 62
_LEAST_CORRELATION, _LEAST_IN_STRETCH, _MOST_DIFFERING = 0.55, 0.25, 0.1
_MOST_SHORTFALL = 0.1


def contours_of(energies: Floats) -> Contours:
    """From band energies every 16 ms: (frames, bands)."""
    count = len(energies) // POOLED
    if count < _TREND:
        return np.zeros((count, BANDS), np.int8)
    pooled = energies[: count * POOLED].reshape(count, POOLED, BANDS).mean(axis=1)
    pooled /= pooled.mean(axis=0) + 1e-20
    # An echo and a floor of our own make a clean recording more like its copy.
    levels = np.log(np.column_stack([np.convolve(b, _ECHO)[:count] for b in pooled.T]) + _FLOOR)
    padded = np.pad(levels, ((_TREND // 2, _TREND // 2), (0, 0)), "edge")
    levels -= sliding_window_view(padded, _TREND, axis=0).mean(axis=2)
    return np.rint(levels * _STEPS).clip(-127, 127).astype(np.int8)


def find_replays(contours: Sequence[Contours]) -> set[tuple[int, int]]:
    """The pairs (i, j), i < j, that have the same contours for eight seconds or more."""
    found: set[tuple[int, int]] = set()
    tried: dict[tuple[int, int], set[int]] = {}
    for i, j, at, there in _proposals(contours):
        offsets = tried.setdefault((i, j), set())
        if (i, j) not in found and len(offsets) < _MOST_TRIES and there - at not in offsets:
            offsets.add(there - at)
            if _agree(contours[i], contours[j], at, there):
                found.add((i, j))
    return found


def _shapes(contours: Contours) -> Floats:
    """What the bands do together counts for less, since that is alike in all speech."""
    levels = contours.astype(np.float32)
    return levels - np.float32(0.6) * levels.mean(axis=1, keepdims=True)


def _onsets(contours: Contours) -> tuple[Ints, Floats]:
    """Their frames, and a unit vector for each."""
    level = contours.mean(axis=1, dtype=np.float32)
    if len(level) < _LEAST_FRAMES:
        return np.zeros(0, int), np.zeros((0, _LENGTH // 2 * BANDS), np.float16)
    rise = np.convolve(level, [1, 1, 1, 0, -1, -1, -1], "same")
    highest = sliding_window_view(np.pad(rise, _REACH), 2 * _REACH + 1).max(axis=1)
    frames = np.flatnonzero((rise == highest) & (rise > 3 * _STEPS))
    frames = frames[(frames >= _BEFORE) & (frames < len(level) - _LENGTH)]
    pieces = _shapes(contours)[frames[:, None] + np.arange(_LENGTH) - _BEFORE]
    pieces = pieces[:, ::2] + pieces[:, 1::2]
    pieces[:, :4] -= pieces[:, :4].mean(axis=2, keepdims=True)  # the rise itself says nothing
    vectors = pieces.reshape(len(frames), _LENGTH // 2 * BANDS)
    return frames, (vectors / (np.linalg.norm(vectors, axis=1)[:, None] + 1e-9)).astype(np.float16)


def _proposals(contours: Sequence[Contours]) -> Iterator[tuple[int, int, int, int]]:
    """Two recordings and a frame of each, the most alike first."""
    onsets = [_onsets(each) for each in contours]
    owners = np.repeat(np.arange(len(onsets)), [len(frames) for frames, _ in onsets])
    frames, vectors = (np.concatenate(parts) for parts in zip(*onsets, strict=True))
    planes = np.random.default_rng(0).standard_normal((vectors.shape[1], _TABLES * _BITS), "f4")
    keys = np.empty((len(vectors), _TABLES), np.int32)
    for at in range(0, len(vectors), 1 << 14):
        signs = vectors[at : at + (1 << 14)].astype(np.float32) @ planes > 0
        keys[at : at + len(signs)] = signs.reshape(-1, _TABLES, _BITS) @ (1 << np.arange(_BITS))
    alike = []
    for table in keys.T:
        order = np.argsort(table, kind="stable")
        for distance in range(1, _NEIGHBOURS + 1):
            one, other = order[:-distance], order[distance:]
            shared = (table[one] == table[other]) & (owners[one] != owners[other])
            one, other = one[shared], other[shared]
            cosines = np.einsum("pd,pd->p", vectors[one], vectors[other], dtype=np.float32)
            alike.append(np.column_stack([-cosines, one, other])[cosines > _LEAST_COSINE])
    for one, other in np.unique(np.concatenate(alike), axis=0)[:, 1:].astype(int).tolist():
        yield int(owners[one]), int(owners[other]), int(frames[one]), int(frames[other])


def _agree(first: Contours, second: Contours, at: int, there: int) -> bool:
    before, after = min(at, there, _AROUND), min(len(first) - at, len(second) - there, _AROUND)
    needed = min(0.7 * min(len(first), len(second)), _AMPLE_FRAMES)
    if before + after < max(needed, _LEAST_FRAMES):
        return False
    one, other = (
        _shapes(first[at - before : at + after]),
        _shapes(second[there - before : there + after]),
    )
    products = [np.einsum("fb,fb->f", *pair) for pair in ((one, other), (one, one), (other, other))]

    def by_stretch(frames: int) -> tuple[Floats, Floats]:
        """The correlation in each stretch, and its weight."""
        starts = np.arange(0, len(one) - frames // 2, frames)
        both, own, theirs = (np.add.reduceat(each, starts) + 1e-9 for each in products)
        return both / np.sqrt(own * theirs), np.maximum(own, theirs)

    correlations, weights = by_stretch(_STRETCH)
    differing = np.average(correlations < _LEAST_IN_STRETCH, weights=weights)
    if (
        np.average(correlations, weights=weights) < _LEAST_CORRELATION
        or differing > _MOST_DIFFERING
    ):
        return False
    # A copy agrees best where most happens. Two voices over one bed of noise agree in their pauses.
    correlations, weights = by_stretch(_TREND)
    lively = np.argsort(np.argsort(weights)) >= 0.7 * len(weights)
    return bool(
        np.median(correlations[lively]) > np.median(correlations[~lively]) - _MOST_SHORTFALL
    )
