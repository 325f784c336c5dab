"""A Gaussian mixture with diagonal covariances, grown by splitting and fitted by EM.

All log densities of a block of frames are one product of [1, x, x²] with a matrix, and the
statistics are one product of the same rows with the posteriors. Frames are (frames, dimensions),
and means and variances (gaussians, dimensions).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.errors import Refusal
from voicecase.engine.features.normalisation import unpacked
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.run import Run

MIN_FRAMES_PER_GAUSSIAN = 20
_BLOCK = 2**17  # frames times Gaussians, to stay in the processor's cache
_CHUNK = 8192  # frames for one thread
_VARIANCE_FLOOR = 0.01  # of the overall variance
_SPLIT_FRAMES_PER_GAUSSIAN = 150
_SPLIT_ITERATIONS = 4


@dataclass(frozen=True)
class Gmm(Parameters):
    """Weights are (Gaussians,), and means and variances (Gaussians, dimensions)."""

    weights: Floats
    means: Floats
    variances: Floats

    @cached_property
    def _coefficients(self) -> Floats:
        spread = np.log(2 * np.pi * self.variances) + self.means**2 / self.variances
        constant = np.log(self.weights) - spread.sum(axis=1) / 2
        columns = [constant[:, None], self.means / self.variances, -0.5 / self.variances]
        return np.ascontiguousarray(np.hstack(columns).T, np.float32)

    def log_likelihoods(self, frames: Floats) -> Floats:
        """ln p(frame) for each frame."""
        return np.concatenate([top + np.log(total) for *_, top, total in self.densities(frames)])

    def moments(self, frames: Floats, order: int, pruning: float = 0) -> Floats:
        """Posterior-weighted sums of [1, x] or [1, x, x²]: (gaussians, 1 + order · dimensions).

        `pruning` drops the posteriors below that share of their frame's highest, which makes a
        large mixture's sums a sparse product.
        """
        width = 1 + order * frames.shape[1]
        sums = np.zeros((len(self.weights), width), np.float32)
        if pruning:
            for at in range(0, len(frames), _CHUNK):
                powers = _powers(frames[at : at + _CHUNK])
                sums += self._pruned_posteriors(powers, pruning).T @ powers[:, :width]
        else:
            for powers, densities, _, total in self.densities(frames):
                sums += densities.T @ (powers[:, :width] / total[:, None])
        return sums

    def densities(self, frames: Floats) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
        """By block: [1, x, x²]; the densities over each frame's highest; its log; and their sum."""
        size, ones = max(64, _BLOCK // len(self.weights)), np.ones(len(self.weights), np.float32)
        for at in range(0, len(frames), size):
            powers = _powers(frames[at : at + size])
            logs = powers @ self._coefficients
            top = logs.max(axis=1)
            logs -= top[:, None]
            # The floor keeps subnormal numbers, which are slow, out of the products.
            densities = np.exp(logs.clip(np.float32(-30), np.float32(0), out=logs), out=logs)
            yield powers, densities, top, densities @ ones

    def _pruned_posteriors(self, powers: Floats, pruning: float) -> sparse.csr_array:
        gaussians, places, values = len(self.weights), [], []
        size = 4 * _BLOCK // gaussians
        for at in range(0, len(powers), size):
            logs = powers[at : at + size] @ self._coefficients
            least = logs.max(axis=1) + np.float32(np.log(pruning))
            kept = np.flatnonzero(logs >= least[:, None])
            places.append(kept + at * gaussians)
            values.append(logs.ravel()[kept] - least[kept // gaussians])
        rows, columns = np.divmod(np.concatenate(places), gaussians)
        densities = np.exp(np.concatenate(values))
        starts = np.searchsorted(rows, np.arange(len(powers) + 1))
        densities /= np.add.reduceat(densities, starts[:-1])[rows]
        return sparse.csr_array((densities, columns, starts), (len(powers), gaussians))


def _powers(frames: Floats) -> Floats:
    columns = [np.ones((len(frames), 1)), frames, frames * frames]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def sample_frames(measurements: Sequence[Arrays], count: int, run: Run) -> Floats:
    """About `count` of the packed `frames`, evenly spaced in each recording and shared fairly."""
    share = -(-count // len(measurements))

    def sample(number: int) -> Floats:
        frames = measurements[number]["frames"]
        places = np.linspace(0, len(frames) - 1, min(share, len(frames)))
        return unpacked(frames[places.astype(int)])

    return np.concatenate(list(run.map(sample, range(len(measurements)))))


def train_gmm(frames: Floats, gaussians: int, iterations: int, run: Run, pruning: float = 0) -> Gmm:
    """Grow a mixture from one Gaussian on subsamples, then run `iterations` on all frames."""
    if len(frames) < MIN_FRAMES_PER_GAUSSIAN * gaussians:
        raise Refusal(
            f"{gaussians} Gaussians need {MIN_FRAMES_PER_GAUSSIAN * gaussians:,} frames of "
            f"training speech, and there are {len(frames):,}. Use at most "
            f"{len(frames) // MIN_FRAMES_PER_GAUSSIAN} Gaussians, or more training recordings."
        )
    probe = frames[:: max(1, len(frames) // 20_000)].astype(float)
    gmm = Gmm(np.ones(1), probe.mean(axis=0)[None], probe.var(axis=0)[None] + 1e-9)
    floor = _VARIANCE_FLOOR * gmm.variances[0]
    while len(gmm.weights) < gaussians:
        gmm = _split(gmm, gaussians, floor)
        stride = max(1, len(frames) // (_SPLIT_FRAMES_PER_GAUSSIAN * max(64, len(gmm.weights))))
        for step in range(_SPLIT_ITERATIONS):
            gmm = em_step(gmm, frames[step % stride :: stride], floor, run)
    for done in range(iterations):
        gmm = em_step(gmm, frames, floor, run, pruning)
        run.progress("Training the background model", done + 1, iterations)
    return gmm


def em_step(gmm: Gmm, frames: Floats, variance_floor: Floats, run: Run, pruning: float = 0) -> Gmm:
    """The mixture after one iteration of EM on these frames."""
    chunks = [frames[at : at + _CHUNK] for at in range(0, len(frames), _CHUNK)]
    parts = run.map(lambda chunk: gmm.moments(chunk, 2, pruning), chunks)
    sums = np.sum(list(parts), axis=0, dtype=float)
    counts = sums[:, :1] + 1e-10
    first, second = np.hsplit(sums[:, 1:] / counts, 2)
    supported = counts >= 2  # a Gaussian with no frames stays where it is
    return Gmm(
        counts[:, 0] / counts.sum(),
        np.where(supported, first, gmm.means),
        np.where(supported, np.maximum(second - first**2, variance_floor), gmm.variances),
    )


def _split(gmm: Gmm, limit: int, unit: Floats) -> Gmm:
    """Halve the heaviest Gaussians along the dimension that is widest, in units of variance."""
    chosen = np.argsort(-gmm.weights, kind="stable")[: limit - len(gmm.weights)]
    variances = gmm.variances[chosen]
    # At the first split all dimensions are equally wide, and rounding must not choose among them.
    dimensions = np.arange(variances.shape[1])
    widest = dimensions == (variances / unit * 0.999**dimensions).argmax(axis=1)[:, None]
    shift = 0.8 * np.sqrt(variances) * widest
    weights, means = gmm.weights.copy(), gmm.means.copy()
    weights[chosen] /= 2
    means[chosen] -= shift
    return Gmm(
        np.append(weights, weights[chosen]),
        np.vstack([means, means[chosen] + 2 * shift]),
        np.vstack([gmm.variances, variances]),
    )
