import numpy as np
import pytest

from voicecase.engine.models.adaptation import adapt, align, mean_log_ratios
from voicecase.engine.models.gmm import Gmm

RNG = np.random.default_rng(0)
UBM = Gmm(np.full(24, 1 / 24), RNG.normal(size=(24, 10)), RNG.uniform(0.4, 1, (24, 10)))


def speech(seed, count):
    rng = np.random.default_rng(seed)
    means, chosen = UBM.means + rng.normal(0, 0.3, UBM.means.shape), rng.integers(0, 24, count)
    noise = rng.normal(size=(count, 10)) * np.sqrt(UBM.variances[chosen])
    return (means[chosen] + noise).astype(np.float32)


def full_score(questioned, known):
    sums = UBM.moments(known, 1)
    adapted = Gmm(UBM.weights, (sums[:, 1:] + 16 * UBM.means) / (sums[:, :1] + 16), UBM.variances)
    return np.mean(adapted.log_likelihoods(questioned) - UBM.log_likelihoods(questioned))


@pytest.mark.parametrize(("best", "tolerance"), [(32, 1e-5), (5, 1e-2)])
def test_the_best_gaussians_give_the_score_of_the_whole_mixture(best, tolerance):
    questioned, known = speech(1, 9000), [speech(seed, 700) for seed in (1, 2, 3)]
    speakers = np.stack([adapt(UBM, k, align(UBM, k, best), 16) for k in known], axis=2)
    scores = mean_log_ratios(questioned, align(UBM, questioned, best), speakers)
    assert scores == pytest.approx([full_score(questioned, k) for k in known], abs=tolerance)
    assert scores[0] > 0 > scores[1:].max()


def test_a_score_does_not_depend_on_the_other_speakers():
    questioned, known = speech(1, 50), [speech(seed, 40) for seed in range(140)]
    speakers = np.stack([adapt(UBM, k, align(UBM, k, 5), 16) for k in known], axis=2)
    alignment = align(UBM, questioned, 5)
    alone = [mean_log_ratios(questioned, alignment, speakers[:, :, [n]])[0] for n in range(140)]
    assert mean_log_ratios(questioned, alignment, speakers) == pytest.approx(alone, abs=1e-6)
