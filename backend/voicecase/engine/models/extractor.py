"""An i-vector extractor for little data, in two conditions, with no random start.

- Frames are aligned softly, by a UBM whose variances are widened. A sound then reaches much the
  same Gaussians whatever the channel did to it.
- Statistics are centred on their own side's means.
- T is the principal components of F/√N, over short pieces of the training recordings.

Moments are `Gmm.moments` of order 1, one for each recording or piece.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.linalg import eigh

from voicecase.engine.arrays import Floats, Ints, Texts
from voicecase.engine.models.back_end import side_numbers, side_weights
from voicecase.engine.models.gmm import Gmm, em_step, train_gmm
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.models.total_variability import Rows, Statistics, TotalVariability
from voicecase.engine.run import Run

_UBM_ITERATIONS = 6
_RELEVANCE = 8  # frames
_SPARE_DIRECTIONS = 60
_POWER_ITERATIONS = 2


@dataclass(frozen=True)
class Aligner(Parameters):
    """A widened UBM, and the variances of the frames that it gives each Gaussian."""

    ubm: Gmm
    spread: Floats


@dataclass(frozen=True)
class Extractor(Aligner):
    """All that turns frames into an i-vector."""

    side_means: Floats
    """(sides, gaussians, dimensions)"""
    matrix: Floats
    """T: (gaussians, dimensions, rank)."""

    @cached_property
    def variability(self) -> TotalVariability:
        """Kept, since preparing T costs more than an exhibit's i-vectors do."""
        return TotalVariability(self.matrix)


def train_aligner(frames: Floats, gaussians: int, softness: float, run: Run) -> Aligner:
    """Fit a UBM, and widen its variances by the factor `softness`."""
    ubm = train_gmm(frames, gaussians, _UBM_ITERATIONS, run)
    weights = ubm.weights ** (1 / softness)
    soft = Gmm(weights / weights.sum(), ubm.means, ubm.variances * softness)
    return Aligner(soft, em_step(soft, frames, ubm.variances / 10, run).variances)


@dataclass
class Collected:
    """The moments of every training recording, and of one in `stride` of their pieces."""

    stride: int
    whole: list[Floats] = field(default_factory=list)
    pieces: list[Floats] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    _seen: int = 0

    def add(self, pieces: list[Floats]) -> None:
        kept = pieces[-self._seen % self.stride :: self.stride]
        self.pieces += kept
        self.owners += [len(self.whole)] * len(kept)
        self.whole.append(np.sum(pieces, axis=0))
        self._seen += len(pieces)


def train_extractor(
    aligner: Aligner, collected: Collected, sides: Texts, most_rank: int, iterations: int, run: Run
) -> Extractor:
    """Fit each side's means, and T with as high a rank as the pieces support."""
    sums = np.tensordot(side_weights(sides).astype(np.float32), np.array(collected.whole), 1)
    side_means, owners = sums[:, :, 1:] / sums[:, :, :1], side_numbers(sides)[collected.owners]
    pieces = _statistics(aligner, side_means, collected.pieces, owners)
    rank = min(most_rank, len(pieces) * 3 // 5, pieces.first.shape[1] // 2)
    matrix = principal_matrix(pieces, rank, iterations, run)
    return Extractor(aligner.ubm, aligner.spread, side_means, matrix)


def extract(extractor: Extractor, moments: Rows, sides: Ints, run: Run) -> Floats:
    """I-vectors, each from statistics centred on the side with that number."""
    statistics = _statistics(extractor, extractor.side_means, moments, sides)
    return extractor.variability.ivectors(statistics, run)


def principal_matrix(pieces: Statistics, rank: int, iterations: int, run: Run) -> Floats:
    """T from the principal components, and then from that many iterations of EM."""
    count, gaussians = pieces.counts.shape
    roots = np.sqrt(pieces.counts[:, :, None] + _RELEVANCE)
    rows = (pieces.first.reshape(count, gaussians, -1) / roots).reshape(count, -1)
    lengths = np.sqrt(np.einsum("pd,pd->p", rows, rows))
    rows *= (np.median(lengths) / lengths)[:, None]
    typical = np.median(pieces.counts.sum(axis=1)) * pieces.counts.sum(axis=0) / pieces.counts.sum()
    matrix = leading_directions(rows, rank).reshape(gaussians, -1, rank)
    model = TotalVariability((matrix / np.sqrt(typical + 1e-3)[:, None, None]).astype(np.float32))
    for _ in range(iterations):
        model = model.em_step(pieces, run)
    return model.matrix


def _statistics(aligner: Aligner, side_means: Floats, moments: Rows, sides: Ints) -> Statistics:
    means = side_means.astype(np.float32)
    return Statistics.of(moments, [means[side] for side in sides], aligner.spread)


def leading_directions(rows: Floats, rank: int) -> Floats:
    """The leading directions as columns, each as long as its standard deviation.

    Subspace iteration finds them, starting from sums of neighbouring rows.
    """
    size = min(rank + _SPARE_DIRECTIONS, *rows.shape)
    basis = np.add.reduceat(rows, np.arange(size) * len(rows) // size).T
    for _ in range(_POWER_ITERATIONS):
        basis = _orthonormal(rows.T @ (rows @ basis))
    projected = rows @ basis
    variances, rotation = eigh((projected.T @ projected).astype(float) / len(rows), driver="evd")
    return basis @ (rotation * np.sqrt(np.maximum(variances, 0)))[:, ::-1][:, :rank]


def _orthonormal(columns: Floats) -> Floats:
    """By Cholesky in double precision, which is several times faster than QR."""
    wide = columns.astype(float)
    gram = wide.T @ wide
    factor = np.linalg.cholesky(gram + 1e-14 * np.trace(gram) * np.eye(len(gram)))
    return (wide @ np.linalg.inv(factor).T).astype(np.float32)
