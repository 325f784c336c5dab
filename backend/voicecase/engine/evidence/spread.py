"""Distances in units of how far recordings spread. Rows are (recordings, measures)."""

from collections.abc import Iterator

import numpy as np

from voicecase.engine.arrays import Floats, Mask, Texts

_FOLDS = 8


def whitening(covariance: Floats, speakers: int) -> Floats:
    """Correlations are trusted only as far as so many speakers can show them."""
    share = 0.05 + 0.95 * len(covariance) / (len(covariance) + 8 * speakers)
    variances = np.diag(covariance)
    shrunk = (1 - share) * covariance + np.diag(share * variances + 1e-5)
    return np.linalg.inv(np.linalg.cholesky(shrunk)).T


def scatter(residuals: Floats) -> Floats:
    """The covariance of rows that are already centred."""
    return residuals.T @ residuals / len(residuals)


def squared_distances(residuals: Floats, white: Floats) -> Floats:
    """The mean over the measures."""
    return np.mean((residuals @ white) ** 2, axis=-1)


def held_out(speakers: Texts) -> Iterator[Mask]:
    """The rows of a few speakers at a time, dealt in order of appearance."""
    _, first, number = np.unique(speakers, return_index=True, return_inverse=True)
    fold = np.argsort(np.argsort(first))[number] % _FOLDS
    return (fold == each for each in np.unique(fold))
