"""The total-variability model (Dehak et al. 2011).

A recording's Gaussian means are the UBM's plus T·w, with w ~ N(0, I). With the counts N and the
first-order statistics F, both centred and scaled by the UBM, the posterior of w is

    precision L = I + Σ_c N_c T_cᵀ T_c,   mean (the i-vector) = L⁻¹ Tᵀ F

Symmetric matrices are kept in LAPACK's rectangular full packed form, which halves the products.
T is (gaussians, dimensions, rank), counts (recordings, gaussians), and F (recordings,
gaussians · dimensions).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from voicecase.engine.arrays import Floats
from voicecase.engine.models.gmm import Gmm
from voicecase.engine.run import Run

Rows = Sequence[Floats] | Floats

_RECORDINGS = 64  # for one thread
_BATCH = 1024  # recordings whose second moments are held at once
_GAUSSIANS = 32  # for one thread


@dataclass(frozen=True)
class Statistics:
    """Recordings' Baum-Welch statistics of orders zero and one."""

    counts: Floats
    first: Floats

    @classmethod
    def of(cls, moments: Rows, means: Rows, variances: Floats) -> "Statistics":
        """From each recording's `Gmm.moments` of order 1, and the means to centre each on."""
        counts = np.array([each[:, 0] for each in moments], np.float32)
        scale = (variances**-0.5).astype(np.float32)
        first = np.empty((len(counts), scale.size), np.float32)
        for row, each, mean in zip(first, moments, means, strict=True):
            row[:] = ((each[:, 1:] - each[:, :1] * mean) * scale).ravel()
        return cls(counts, first)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, rows: slice) -> "Statistics":
        return Statistics(self.counts[rows], self.first[rows])


@dataclass(frozen=True)
class TotalVariability:
    """The matrix T, which turns statistics into i-vectors."""

    matrix: Floats

    @classmethod
    def random(cls, ubm: Gmm, rank: int, generator: np.random.Generator) -> "TotalVariability":
        """Small, so that the first iterations of EM turn towards the principal components."""
        noise = generator.standard_normal((*ubm.means.shape, rank), np.float32)
        return cls(noise * np.float32(0.003 / np.sqrt(rank)))

    @property
    def rank(self) -> int:
        return self.matrix.shape[2]

    @cached_property
    def _products(self) -> Floats:
        """T_cᵀ T_c, packed: (gaussians, rank · (rank + 1) / 2)."""
        products = np.empty((len(self.matrix), self.rank * (self.rank + 1) // 2), np.float32)
        for product, block in zip(products, self.matrix, strict=True):
            lapack.ssfrk(self.rank, len(block), 1, block.T, 0, product, overwrite_c=True)
        return products

    def ivectors(self, statistics: Statistics, run: Run, stage: str | None = None) -> Floats:
        return np.concatenate([means for means, _ in self._infer(statistics, run, False, stage)])

    def em_step(self, statistics: Statistics, run: Run) -> "TotalVariability":
        gaussians, dimensions, rank = self.matrix.shape
        normal = np.zeros_like(self._products)
        cross = np.zeros((gaussians * dimensions, rank), np.float32)
        blocks = [slice(at, at + _GAUSSIANS) for at in range(0, gaussians, _GAUSSIANS)]

        def accumulate(batch: Statistics) -> None:
            parts = zip(*self._infer(batch, run, True), strict=True)
            means, moments = (np.concatenate(part) for part in parts)

            def add(share: int) -> None:
                rows = slice(share * gaussians // 2, (share + 1) * gaussians // 2)
                columns = slice(rows.start * dimensions, rows.stop * dimensions)
                normal[rows] += batch.counts[:, rows].T @ moments
                cross[columns] += batch.first[:, columns].T @ means

            list(run.map(add, range(2)))

        def solve(block: slice) -> Floats:
            # The ridge only keeps a Gaussian that no frame reached solvable.
            systems = normal[block] + np.float32(1e-3) * self._identity
            rights = cross.reshape(self.matrix.shape)[block]
            return np.array(
                [
                    lapack.spftrs(rank, self._factor(system), right.T)[0].T
                    for system, right in zip(systems, rights, strict=True)
                ]
            )

        for at in range(0, len(statistics), _BATCH):
            accumulate(statistics[at : at + _BATCH])
        return TotalVariability(np.concatenate(list(run.map(solve, blocks))))

    @cached_property
    def _identity(self) -> Floats:
        return lapack.strttf(np.eye(self.rank, dtype=np.float32))[0]

    def _factor(self, packed: Floats) -> Floats:
        factor, failed = lapack.spftrf(self.rank, packed, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("a total-variability matrix is not positive definite")
        return factor

    def _infer(
        self, statistics: Statistics, run: Run, with_moments: bool, stage: str | None = None
    ) -> list[tuple[Floats, Floats]]:
        """For each chunk of recordings, E[w] and (if asked) the packed E[w wᵀ]."""
        products, rank = self._products, self.rank

        def infer(at: int) -> tuple[Floats, Floats]:
            chunk = statistics[at : at + _RECORDINGS]
            precisions = chunk.counts @ products
            precisions += self._identity
            means = chunk.first @ self.matrix.reshape(-1, rank)
            for mean, packed in zip(means, precisions, strict=True):
                factor = self._factor(packed)
                mean[:] = lapack.spftrs(rank, factor, mean[:, None])[0][:, 0]
                if with_moments:
                    covariance = lapack.spftri(rank, factor, overwrite_a=True)[0]
                    packed[:] = lapack.ssfrk(rank, 1, 1, mean[:, None], 1, covariance)
            return means, precisions if with_moments else np.empty(0)

        return list(run.map(infer, range(0, len(statistics), _RECORDINGS), stage))
