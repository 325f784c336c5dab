import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

from voicecase.engine.errors import Refusal
from voicecase.engine.models.gmm import Gmm, em_step, train_gmm
from voicecase.engine.run import Run

TRUE = Gmm(
    np.array([0.5, 0.3, 0.2]),
    np.array([[-4.0, 0], [0, 3], [5, -1]]),
    np.array([[1, 0.5], [0.3, 1], [0.8, 0.8]]),
)


@pytest.fixture(scope="module")
def frames():
    generator = np.random.default_rng(0)
    which = generator.choice(3, 30_000, p=TRUE.weights)
    return generator.normal(TRUE.means[which], np.sqrt(TRUE.variances[which])).astype(np.float32)


def test_pruning_keeps_every_frame_and_changes_the_moments_little(frames):
    pruned, whole = TRUE.moments(frames, 2, 0.025), TRUE.moments(frames, 2)
    assert pruned[:, 0].sum() == pytest.approx(len(frames))
    assert pruned == pytest.approx(whole, rel=0.01, abs=10)


def test_log_likelihoods_are_the_mixtures_even_far_away(frames):
    points = np.vstack([frames[:50], [[60, -70]]]).astype(np.float32)
    each = norm.logpdf(points[:, None], TRUE.means, np.sqrt(TRUE.variances)).sum(axis=2)
    assert TRUE.log_likelihoods(points) == pytest.approx(logsumexp(each, 1, TRUE.weights), rel=1e-4)


def test_training_recovers_the_model_whatever_the_threads(frames):
    found = train_gmm(frames, 3, 20, Run(1))
    order = found.means[:, 0].argsort()
    for name, array in found.arrays().items():
        assert array[order] == pytest.approx(getattr(TRUE, name), abs=0.05)
    assert np.array_equal(train_gmm(frames, 3, 20, Run(3)).means, found.means)


def test_em_never_lowers_the_likelihood(frames):
    gmm, likelihoods = Gmm(np.full(5, 0.2), frames[:5].astype(float), np.ones((5, 2))), []
    for _ in range(10):
        gmm = em_step(gmm, frames, np.full(2, 1e-3), Run(1))
        likelihoods.append(gmm.log_likelihoods(frames).mean(dtype=float))
    assert np.diff(likelihoods).min() > -1e-6


def test_too_many_gaussians_are_refused(frames):
    with pytest.raises(Refusal, match="at most 50 Gaussians"):
        train_gmm(frames[:1000], 64, 1, Run(1))
