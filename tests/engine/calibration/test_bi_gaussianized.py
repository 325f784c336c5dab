import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from scipy import integrate, optimize, stats

from tests.support.trials import random_scores
from voicecase.engine.calibration.bi_gaussianized import BiGaussianized
from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.calibration.model import Calibration, calibrate
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.run import Run
from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.trials import SpeakerPairs, Trials

MAPPED = CalibrationSettings(method="bi-gaussianized")
THINNING = 0.01 / np.log(10)


def cllr_of(log10_lr, pairs):
    return cllr(Trials(pairs.questioned_speaker, pairs.known_speaker, log10_lr))


def by_the_definition(scores, pairs, wanted):
    """Each step of the method by SciPy's general integration and root finding."""
    logistic = calibrate(scores, pairs, CalibrationSettings())
    values = logistic.log10_lr(scores)

    def perfect(sigma):
        def cost(x):
            return np.exp(-x * x / 2) * np.logaddexp(0, -sigma * (sigma / 2 + x))

        return integrate.quad(cost, -12, 12)[0] / np.sqrt(2 * np.pi) / np.log(2)

    target = cllr_of(values, pairs)
    sigma = optimize.brentq(lambda s: perfect(s) - target, 1e-3, 15)
    weight = np.where(pairs.same, 0.5 / (pairs.same.sum() + 1), 0.5 / ((~pairs.same).sum() + 1))
    knots = np.unique(values)
    shares = np.interp(logistic.log10_lr(wanted), knots, (values <= knots[:, None]) @ weight)

    def excess(ln_lr, share):
        return stats.norm.cdf(ln_lr, [-(sigma**2) / 2, sigma**2 / 2], sigma).mean() - share

    return np.array([optimize.brentq(excess, -99, 99, (s,)) for s in shares]) / np.log(10)


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(1, 2), st.floats(1, 6), st.sampled_from([1, 9]))
def test_follows_the_definition_with_and_without_ties(seed, systems, separation, decimals):
    scores, pairs = random_scores(seed, systems=systems, separation=separation)
    scores = scores.round(decimals)
    wanted = np.repeat([[-50], [-1.03], [0.51], [2.07], [50]], systems, axis=1)
    found = calibrate(scores, pairs, MAPPED).log10_lr(wanted)
    assert found == pytest.approx(by_the_definition(scores, pairs, wanted), abs=THINNING)


def test_recovers_the_true_lr_from_scores_that_logistic_regression_cannot_straighten():
    scores, pairs = random_scores(1, speakers=150, recordings=2, separation=2.5)
    probe = np.linspace(-0.5, 3, 8)[:, None]
    true = 2.5 * (probe[:, 0] - 1.25) / np.log(10)

    def error(method):
        fit = calibrate(np.exp(scores / 1.5), pairs, CalibrationSettings(method=method, kappa=0.01))
        return np.abs(fit.log10_lr(np.exp(probe / 1.5)) - true).max()

    assert error("bi-gaussianized") < 0.25 < 0.5 < error("logistic")


def test_keeps_order_and_shape_and_survives_storage():
    scores, pairs = random_scores(2, speakers=60, recordings=3, systems=2)
    fit = calibrate(scores, pairs, MAPPED)
    stored = Calibration.model_validate_json(fit.model_dump_json())
    assert stored == fit and stored.settings == MAPPED
    assert len(fit.bi_gaussianized.values) < len(scores) / 8
    rising = np.repeat(np.linspace(-9, 9, 600)[:, None], 2, axis=1)
    found = fit.log10_lr(rising.reshape(20, 30, 2))
    assert found.shape == (20, 30) and (np.diff(found.ravel()) > -1e-9).all()
    assert fit.log10_lr(rising[300]) == found[10, 0]
    assert not np.isfinite(fit.log10_lr(np.array([[np.nan, 0], [np.inf, 0]]))).any()


def test_a_damaged_map_is_not_read():
    with pytest.raises(ValidationError, match="rise together"):
        BiGaussianized(sigma=1, values=(0, 1), shares=(0.5, 1))


@pytest.mark.parametrize("systems", [1, 3])
@pytest.mark.parametrize("separation", [0.5, 4, 12])
def test_cross_validation_equals_refitting_without_each_pair(systems, separation):
    scores, pairs = random_scores(
        1, speakers=7, recordings=2, systems=systems, separation=separation
    )
    others, tested = random_scores(2, speakers=9, systems=systems, separation=separation)
    sides = np.array([pairs.questioned_speaker, pairs.known_speaker])
    for applied_to in (None, (others, tested)):
        found = cross_validated_log10_lr(scores, pairs, MAPPED, Run(2), applied_to)
        own, who = applied_to or (scores, pairs)
        for trial in range(0, len(own), 5):
            held = [who.questioned_speaker[trial], who.known_speaker[trial]]
            rest = ~np.isin(sides, held).any(axis=0)
            fit = calibrate(scores[rest], SpeakerPairs(*sides[:, rest]), MAPPED)
            assert found[trial] == pytest.approx(fit.log10_lr(own[trial]), abs=THINNING)


def test_neither_row_order_nor_threads_matter():
    scores, pairs = random_scores(3, recordings=2)
    order = np.random.default_rng(0).permutation(len(scores))
    shuffled = SpeakerPairs(pairs.questioned_speaker[order], pairs.known_speaker[order])
    before = cross_validated_log10_lr(scores, pairs, MAPPED, Run(1))
    after = cross_validated_log10_lr(scores[order], shuffled, MAPPED, Run(2))
    assert after == pytest.approx(before[order], abs=1e-8)
