"""Speaker models adapted from a background model (Reynolds, Quatieri and Dunn 2000).

With n and F a Gaussian's zeroth and first statistics and r the relevance factor, its mean μ moves
by d = (F - nμ) / (n + r). Weights and variances stay, so a frame's likelihood ratio is

    Σ_g P(g | x) exp(d_g · (x - μ_g - d_g / 2) / σ_g²)

and the sum is taken over the few Gaussians of the background model that suit the frame best.
Each exponent is linear in [1, x]: a speaker is (gaussians, 1 + dimensions) such coefficients.
"""

from dataclasses import dataclass

import numpy as np

from voicecase.engine.arrays import Floats, Ints
from voicecase.engine.models.gmm import Gmm

_BLOCK_FRAMES = 8192
_BLOCK_SPEAKERS = 128
_MAX_EXPONENT = np.float32(80)  # within single precision


@dataclass(frozen=True)
class Alignment:
    """Each frame's best Gaussians, and their posteriors among themselves: (frames, best)."""

    gaussians: Ints
    posteriors: Floats


def align(ubm: Gmm, frames: Floats, best: int) -> Alignment:
    """Each frame's `best` Gaussians, with their shares."""
    chosen, shares = [], []
    for _, densities, _, _ in ubm.densities(frames):
        rows = np.arange(len(densities))
        places = np.empty((len(rows), min(best, len(ubm.weights))), np.int16)
        values = np.empty(places.shape, np.float32)
        for rank in range(places.shape[1]):  # several times faster than a partition
            places[:, rank] = place = densities.argmax(axis=1)
            values[:, rank] = densities[rows, place]
            densities[rows, place] = 0
        chosen.append(places)
        shares.append(values / values.sum(axis=1, keepdims=True))
    return Alignment(np.concatenate(chosen), np.concatenate(shares))


def adapt(ubm: Gmm, frames: Floats, alignment: Alignment, relevance: float) -> Floats:
    """The coefficients of the speaker of these frames."""
    from scipy.sparse import csr_array

    count, best = alignment.gaussians.shape
    parts = alignment.posteriors.ravel(), alignment.gaussians.ravel(), best * np.arange(count + 1)
    sums = csr_array(parts, shape=(count, len(ubm.weights))).T @ _with_ones(frames)
    shifts = (sums[:, 1:] - sums[:, :1] * ubm.means) / (sums[:, :1] + relevance)
    slopes = shifts / ubm.variances
    constants = -(slopes * (ubm.means + shifts / 2)).sum(axis=1, keepdims=True)
    return np.hstack([constants, slopes], dtype=np.float32)


def mean_log_ratios(frames: Floats, alignment: Alignment, speakers: Floats) -> Floats:
    """The mean ln LR of a frame, for speakers stacked as (gaussians, 1 + dimensions, speakers)."""
    from scipy.sparse import csc_array

    totals, best = np.zeros(speakers.shape[2]), alignment.gaussians.shape[1]
    for start in range(0, len(frames), _BLOCK_FRAMES):
        block = slice(start, start + _BLOCK_FRAMES)
        gaussians = alignment.gaussians[block].ravel()
        order = np.argsort(gaussians, kind="stable")
        edges = np.searchsorted(gaussians[order], np.arange(len(speakers) + 1)).tolist()
        rows = _with_ones(frames[block])[order // best]
        weights = alignment.posteriors[block].ravel()[order]
        mix = csc_array((weights, order // best, np.arange(len(order) + 1)))
        for first in range(0, len(totals), _BLOCK_SPEAKERS):
            some = speakers[:, :, first : first + _BLOCK_SPEAKERS]
            logs = np.empty((len(rows), some.shape[2]), np.float32)
            for coefficients, low, high in zip(some, edges, edges[1:], strict=False):
                np.matmul(rows[low:high], coefficients, out=logs[low:high])
            ratios = mix @ np.exp(logs.clip(-_MAX_EXPONENT, _MAX_EXPONENT, out=logs), out=logs)
            totals[first : first + _BLOCK_SPEAKERS] += np.log(ratios).sum(axis=0, dtype=float)
    return totals / len(frames)


def _with_ones(frames: Floats) -> Floats:
    return np.hstack([np.ones((len(frames), 1)), frames], dtype=np.float32)
