import numpy as np
import pytest
from scipy.linalg import subspace_angles

from voicecase.engine.models.extractor import principal_matrix
from voicecase.engine.models.total_variability import Statistics, TotalVariability
from voicecase.engine.run import Run


def drawn(rank):
    generator = np.random.default_rng(rank)
    matrix = 0.4 * generator.standard_normal((9, 4, rank))
    counts = generator.uniform(20, 60, (1100, 9))
    shifts = np.einsum("cdr,nr->ncd", matrix, generator.standard_normal((1100, rank)))
    noise = generator.standard_normal(shifts.shape) * np.sqrt(counts)[:, :, None]
    first = (counts[:, :, None] * shifts + noise).reshape(1100, -1)
    return matrix.astype(np.float32), Statistics(
        counts.astype(np.float32), first.astype(np.float32)
    )


def explicit(matrix, statistics):
    """Posterior means, and the log-likelihood up to a constant."""
    matrix, rank = matrix.astype(float), matrix.shape[2]
    precisions = np.eye(rank) + np.einsum("nc,cdr,cds->nrs", statistics.counts, matrix, matrix)
    linear = statistics.first @ matrix.reshape(-1, rank)
    means = np.linalg.solve(precisions, linear[:, :, None])[:, :, 0]
    return means, ((linear * means).sum() - np.linalg.slogdet(precisions)[1].sum()) / 2


def angle(one, other):
    return subspace_angles(one.reshape(36, -1), other.reshape(36, -1)).max()


@pytest.mark.parametrize("rank", [3, 4])
def test_ivectors_are_the_posterior_means(rank):
    matrix, statistics = drawn(rank)
    found = TotalVariability(matrix).ivectors(statistics, Run(2))
    assert found == pytest.approx(explicit(matrix, statistics)[0], abs=1e-4)


@pytest.mark.parametrize("rank", [3, 4])
def test_em_raises_the_likelihood_and_recovers_the_subspace(rank):
    matrix, statistics = drawn(rank)
    start = np.random.default_rng(0).standard_normal(matrix.shape, np.float32) / 10
    model, likelihoods = TotalVariability(start), []
    for _ in range(8):
        model = model.em_step(statistics, Run(2))
        likelihoods.append(explicit(model.matrix, statistics)[1])
    assert np.diff(likelihoods).min() > 0
    assert angle(model.matrix, matrix) < 0.05


def test_principal_components_recover_the_subspace_too():
    matrix, statistics = drawn(3)
    assert angle(principal_matrix(statistics, 3, 0, Run(1)), matrix) < 0.07
