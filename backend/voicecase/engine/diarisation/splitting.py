"""The division of a recording's moments that is most like two voices.

    x = y + e,   y ~ N(0, diag(spreads)) for each voice,   e ~ N(0, I)

With d the difference of two parts' means, and v = 1/n₁ + 1/n₂, the evidence for two voices is
ln N(d; 0, v + 2·spreads) − ln N(d; 0, v), less a cost for each change of voice. The search starts
from the stretches that stand out most. It then moves each moment to the nearer part, along the
best path of a two-state hidden Markov model. Vectors are (moments, dimensions).
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from voicecase.engine.arrays import Floats, Mask

LEAST_PART = 5  # moments
_TRUST = 0.6
"""Spreads are lower for new voices than for those that chose the directions."""
_CHANGE, _CHANGE_IN_EVIDENCE = 4.0, 3.0
_SEEDS, _ITERATIONS = 4, 5
_USUAL_COUNT, _ALLOWANCE = 40, 25


class Split(NamedTuple):
    """The best division that was found."""

    other: Mask
    """The moments of the smaller part."""
    strength: float
    """The log of the evidence for each moment, which in one voice hardly grows with the length."""


def best_split(vectors: Floats, spreads: Floats) -> Split:
    """There must be at least twice `LEAST_PART` moments."""
    count, spreads = len(vectors), 2 * _TRUST * spreads
    # A cough or a click must not outweigh whole turns.
    lengths = np.sqrt(np.mean(vectors**2, axis=1, keepdims=True)) + 1e-9
    vectors = vectors * np.minimum(1, np.median(lengths) / lengths)
    vectors = (vectors - vectors.mean(axis=0)) / (np.sqrt(np.mean(vectors**2)) + 1e-9)
    best, chosen = -np.inf, np.zeros(count, bool)
    for part in _seeds(vectors, spreads):
        for _ in range(_ITERATIONS):
            if not LEAST_PART <= (size := int(part.sum())) <= count - LEAST_PART:
                break
            changes = np.count_nonzero(np.diff(part)) * min(1, _USUAL_COUNT / count)
            evidence = (
                _evidence(part @ vectors, size, count, spreads) - _CHANGE_IN_EVIDENCE * changes
            )
            if evidence > best:
                best, chosen = float(evidence), part
            if ((moved := _moved(vectors, part, spreads)) == part).all():
                break
            part = moved
    strength = np.log(max(best + _ALLOWANCE, 1) / (count + _ALLOWANCE) + 0.07)
    return Split(chosen if 2 * chosen.sum() <= count else ~chosen, float(strength))


def _evidence(sums: Floats, size: int, count: int, spreads: Floats) -> Floats:
    """From the sums of parts of that size. The vectors' mean is 0."""
    noise = 1 / size + 1 / (count - size)
    squares = (sums * noise) ** 2
    return (squares @ (1 / noise - 1 / (noise + spreads)) - np.log1p(spreads / noise).sum()) / 2


def _seeds(vectors: Floats, spreads: Floats) -> list[Mask]:
    count, seeds = len(vectors), []
    sums, places = np.cumsum(np.pad(vectors, ((1, 0), (0, 0))), axis=0), np.arange(count)
    for size in sorted({LEAST_PART, count // 16 if count > 32 * LEAST_PART else LEAST_PART}):
        evidence = _evidence(sums[size:] - sums[:-size], size, count, spreads)
        for _ in range(_SEEDS):
            start = int(evidence.argmax())
            evidence[max(0, start - size) : start + size] = -np.inf
            seeds.append((places >= start) & (places < start + size))
    return seeds


def _moved(vectors: Floats, part: Mask, spreads: Floats) -> Mask:
    """Each moment is held against the parts' means without itself."""
    count, size, total = len(part), int(part.sum()), part @ vectors
    inside = (total - vectors * part[:, None]) / (size - part)[:, None]
    outside = (-total - vectors * ~part[:, None]) / (count - size - ~part)[:, None]
    apart = (inside - outside) * (spreads / (spreads + 1 / size + 1 / (count - size)))
    outside = outside if 2 * size < count else inside - apart
    odds = np.einsum("md,md->m", vectors - outside - apart / 2, apart)

    def step(before: float, here: float) -> float:
        return (_CHANGE if before > _CHANGE else -_CHANGE if before < -_CHANGE else before) + here

    forward, backward = (
        np.fromiter(accumulate(o.tolist(), step), float) for o in (odds, odds[::-1])
    )
    return forward + backward[::-1] > odds
