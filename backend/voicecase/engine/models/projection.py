"""Linear projections of speaker vectors. Vectors are rows: (recordings, dimensions)."""

import numpy as np
from scipy.linalg import eigh

from voicecase.engine.arrays import Floats, Ints, Texts


def speaker_means(vectors: Floats, speakers: Texts) -> tuple[Floats, Ints, Floats]:
    """Each speaker's mean and number of vectors, and each vector less its speaker's mean."""
    _, number, counts = np.unique(speakers, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), vectors.shape[1]))
    np.add.at(sums, number, vectors)
    means = sums / counts[:, None]
    return means, counts, vectors - means[number]


def lda(vectors: Floats, speakers: Texts, dimensions: int) -> Floats:
    """The directions that best separate the speakers, as columns.

    The total scatter stands in for the within-speaker scatter. It gives the same directions, and
    is not singular when recordings are few.
    """
    _, _, residuals = speaker_means(vectors, speakers)
    centred = vectors - vectors.mean(axis=0)
    total, within = centred.T @ centred, residuals.T @ residuals
    ridge = 1e-9 * np.trace(total) * np.eye(len(total))
    directions = eigh(total - within, total + ridge)[1]
    return directions[:, ::-1][:, :dimensions]


def whitening(vectors: Floats) -> Floats:
    """The matrix that gives the vectors the identity as their covariance."""
    variances, directions = eigh(np.atleast_2d(np.cov(vectors, rowvar=False)))
    return directions / np.sqrt(np.maximum(variances, 1e-12 * variances.max()))


def length_normalised(vectors: Floats) -> Floats:
    """Scaled to the length that gives each dimension unit variance on average."""
    return vectors / np.sqrt(np.mean(vectors**2, axis=1, keepdims=True) + 1e-30)
