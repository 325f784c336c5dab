"""Gaussian PLDA in its two-covariance form (Brümmer and de Villiers 2010).

    x = y + e,   y ~ N(mean, between),   e ~ N(0, within)

Both covariances are diagonalised together, so all pairs score in one matrix product.
Vectors are rows: (recordings, dimensions).
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import eigh

from voicecase.engine.arrays import Floats, Texts
from voicecase.engine.errors import Refusal
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.models.projection import speaker_means

MIN_REPEATED_SPEAKERS = 5
_LEADING_SHARE = 0.1


@dataclass(frozen=True)
class Plda(Parameters):
    """A mean, and the covariances between and within speakers."""

    mean: Floats
    between: Floats
    within: Floats

    @cached_property
    def _diagonal(self) -> tuple[Floats, Floats]:
        """The basis in which `within` is the identity, and the diagonal of `between` in it."""
        ratios, basis = eigh(self.between.astype(float), self.within.astype(float))
        return np.maximum(ratios, 0), basis

    def scores(self, questioned: Floats, known: Floats) -> Floats:
        """ln p(pair | one speaker) − ln p(pair | two speakers): (questioned, known)."""
        ratios, basis = self._diagonal
        first, second = (questioned - self.mean) @ basis, (known - self.mean) @ basis
        cross = ratios / (2 * ratios + 1)
        own = -0.5 * cross * ratios / (ratios + 1)
        constant = np.sum(np.log1p(ratios) - 0.5 * np.log1p(2 * ratios))
        return (first * cross) @ second.T + (first**2 @ own)[:, None] + second**2 @ own + constant

    def strangeness(self, vectors: Floats) -> Floats:
        """Root mean square standard scores, over all directions and the leading: (vectors, 2)."""
        ratios, basis = self._diagonal
        squares = ((vectors - self.mean) @ basis) ** 2 / (1 + ratios)
        leading = squares[:, -math.ceil(_LEADING_SHARE * len(ratios)) :]
        return np.sqrt([squares.mean(axis=1), leading.mean(axis=1)]).T

    def em_step(self, vectors: Floats, speakers: Texts) -> "Plda":
        means, counts, residuals = speaker_means(vectors, speakers)
        ratios, basis = self._diagonal
        back = np.linalg.inv(basis)
        variances = ratios / (counts[:, None] * ratios + 1)
        voices = (counts[:, None] * variances * ((means - self.mean) @ basis)) @ back
        errors = means - self.mean - voices
        between = voices.T @ voices + (back.T * variances.sum(axis=0)) @ back
        within = residuals.T @ residuals + (errors.T * counts) @ errors
        within += (back.T * (counts @ variances)) @ back
        return Plda(self.mean, between / len(means), _definite(within / len(vectors)))


def train_plda(vectors: Floats, speakers: Texts, iterations: int) -> Plda:
    """Start with the total covariance shared equally, and run EM."""
    half = _definite(np.atleast_2d(np.cov(vectors, rowvar=False)) / 2)
    plda = Plda(vectors.mean(axis=0), half, half)
    for _ in range(iterations):
        plda = plda.em_step(vectors, speakers)
    return plda


def require_repeated_speakers(speakers: Texts, sessions: Texts) -> None:
    """PLDA learns how a voice varies from the speakers who were recorded more than once."""
    distinct = np.unique(np.column_stack([speakers, sessions]), axis=0)
    repeated = int((np.unique(distinct[:, 0], return_counts=True)[1] > 1).sum())
    if repeated < MIN_REPEATED_SPEAKERS:
        raise Refusal(
            f"{repeated} training speakers have more than one session, and at least "
            f"{MIN_REPEATED_SPEAKERS} must, so that the system can learn how a voice varies. "
            "Add second sessions to the training set."
        )


def _definite(covariance: Floats) -> Floats:
    return covariance + 1e-9 * np.trace(covariance) / len(covariance) * np.eye(len(covariance))
