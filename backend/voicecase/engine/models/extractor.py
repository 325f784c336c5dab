"""An i-vector extractor for little data, in two conditions, with no random start.

- Frames are aligned softly, by a UBM whose variances are widened. A sound then reaches much the
  same Gaussians whatever the channel did to it.
- Statistics are centred on their own side's means.
- T is the principal components of F/√N, over short pieces of the training recordings.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh, qr

from voicecase.engine.arrays import Arrays, Floats, Ints
from voicecase.engine.models.gmm import Gmm, em_step, train_gmm
from voicecase.engine.models.total_variability import Rows, Statistics, TotalVariability
from voicecase.engine.run import Run

_UBM_ITERATIONS = 6
_RELEVANCE = 8  # frames
_SPARE_DIRECTIONS = 60
_POWER_ITERATIONS = 3


def train_aligner(frames: Floats, gaussians: int, softness: float, run: Run) -> Arrays:
    """The widened UBM, and the variances of the frames that it gives each Gaussian."""
    ubm = train_gmm(frames, gaussians, _UBM_ITERATIONS, run)
    weights = ubm.weights ** (1 / softness)
    soft = Gmm(weights / weights.sum(), ubm.means, ubm.variances * softness)
    return {**soft.arrays(), "spread": em_step(soft, frames, ubm.variances / 10, run).variances}


@dataclass(frozen=True)
class Extractor:
    arrays: Arrays
    """The aligner's, with `side_means` (sides, gaussians, dimensions) and `matrix`."""

    def statistics(self, moments: Rows, sides: Ints) -> Statistics:
        """From `Gmm.moments` of order 1, each centred on the side with that number."""
        means = self.arrays["side_means"].astype(np.float32)
        return Statistics.of(moments, [means[side] for side in sides], self.arrays["spread"])

    def ivectors(self, moments: Rows, sides: Ints, run: Run) -> Floats:
        model = TotalVariability(self.arrays["matrix"])
        return model.ivectors(self.statistics(moments, sides), run)


def side_means(moments: Floats, weights: Floats) -> Floats:
    """Each Gaussian's mean under each row of weights for the recordings."""
    sums = np.tensordot(weights.astype(np.float32), moments, 1)
    return sums[:, :, 1:] / sums[:, :, :1]


def principal_matrix(pieces: Statistics, rank: int, iterations: int, run: Run) -> Floats:
    """T from the principal components, and then from that many iterations of EM."""
    count, gaussians = pieces.counts.shape
    scaled = pieces.first.reshape(count, gaussians, -1) / np.sqrt(
        pieces.counts[:, :, None] + _RELEVANCE
    )
    rows = scaled.reshape(count, -1)
    lengths = np.sqrt(np.einsum("pd,pd->p", rows, rows))
    rows *= (np.median(lengths) / lengths)[:, None]
    typical = np.median(pieces.counts.sum(axis=1)) * pieces.counts.sum(axis=0) / pieces.counts.sum()
    matrix = _components(rows, rank).reshape(gaussians, -1, rank)
    model = TotalVariability((matrix / np.sqrt(typical + 1e-3)[:, None, None]).astype(np.float32))
    for _ in range(iterations):
        model = model.em_step(pieces, run)
    return model.matrix


def _components(rows: Floats, rank: int) -> Floats:
    """The leading directions as columns, each as long as its standard deviation.

    Subspace iteration finds them, starting from sums of neighbouring rows.
    """
    size = min(rank + _SPARE_DIRECTIONS, *rows.shape)
    basis = np.add.reduceat(rows, np.arange(size) * len(rows) // size).T
    for _ in range(_POWER_ITERATIONS):
        basis = qr(rows.T @ (rows @ basis), mode="economic", check_finite=False)[0]
    projected = rows @ basis
    variances, rotation = eigh((projected.T @ projected).astype(float) / len(rows))
    return basis @ (rotation * np.sqrt(np.maximum(variances, 0)))[:, ::-1][:, :rank]
