import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from tests.support.trials import random_scores
from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr, require_feasible
from voicecase.engine.calibration.model import Calibration, calibrate
from voicecase.engine.calibration.settings import CalibrationSettings, for_fusion
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import SpeakerPairs


@pytest.mark.parametrize(
    ("balanced", "slope", "offset"), [(True, 0.868730, -0.521748), (False, 0.855714, -0.425314)]
)
def test_reference_values(balanced, slope, offset):
    scores = np.array([1, 2, 3, 4, -4, -3, -2, -1, 0, 0.5])[:, None]
    pairs = SpeakerPairs(np.array(list("abcdaaabbc")), np.array(list("abcdbcdcdd")))
    fit = calibrate(scores, pairs, CalibrationSettings(kappa=1, balanced=balanced))
    assert (*fit.weights, fit.offset) == pytest.approx((slope, offset), abs=1e-6)


@given(st.integers(0, 999), st.integers(1, 3), st.floats(0, 6))
def test_the_fit_minimises_the_stated_cost(seed, systems, separation):
    scores, pairs = random_scores(seed, speakers=8, systems=systems, separation=separation)

    def cost(parameters):
        z = scores @ parameters[:-1] + parameters[-1]
        same, both = pairs.same, np.logaddexp(0, z) + np.logaddexp(0, -z)
        errors = np.logaddexp(0, -z[same]).mean() + np.logaddexp(0, z[~same]).mean()
        return errors / 2 + (both[same].mean() + both[~same].mean()) / (4 * 8)

    fit = calibrate(scores, pairs, CalibrationSettings())
    assert (
        cost(np.array([*fit.weights, fit.offset]))
        <= minimize(cost, np.zeros(systems + 1)).fun + 1e-9
    )


@pytest.mark.parametrize("systems", [1, 3])
@pytest.mark.parametrize(("kappa", "balanced"), [(1, True), (0.001, False)])
@pytest.mark.parametrize("separation", [0.5, 4, 12])
def test_cross_validation_equals_refitting_without_each_pair(systems, kappa, balanced, separation):
    scores, pairs = random_scores(
        1, speakers=7, recordings=2, systems=systems, separation=separation
    )
    settings = CalibrationSettings(kappa=kappa, balanced=balanced)
    log10_lr = cross_validated_log10_lr(scores, pairs, settings, Run(2))
    sides = np.array([pairs.questioned_speaker, pairs.known_speaker])
    for trial in range(0, len(scores), 5):
        rest = ~np.isin(sides, sides[:, trial]).any(axis=0)
        fit = calibrate(scores[rest], SpeakerPairs(*sides[:, rest]), settings)
        assert log10_lr[trial] == pytest.approx(fit.log10_lr(scores[trial]), abs=1e-4)


def test_a_speakers_other_trials_cannot_move_their_lr():
    scores, pairs = random_scores(2)
    before = cross_validated_log10_lr(scores, pairs, CalibrationSettings(), Run(1))
    own = (pairs.questioned_speaker == "s000") | (pairs.known_speaker == "s000")
    scores[own & ~pairs.same] += 7
    after = cross_validated_log10_lr(scores, pairs, CalibrationSettings(), Run(1))
    assert after[0] == pytest.approx(before[0], abs=1e-6)
    assert np.abs(after - before)[~own].min() > 1e-4


def test_perfect_separation_gives_modest_lrs():
    scores, pairs = random_scores(3, speakers=20, separation=50)
    assert np.abs(calibrate(scores, pairs, CalibrationSettings()).log10_lr(scores)).max() < 2


def test_an_outlier_and_a_huge_scale_do_not_break_the_fit():
    scores, pairs = random_scores(4)
    scores[1] = -1e4
    plain = cross_validated_log10_lr(scores, pairs, CalibrationSettings(), Run(1))
    scaled = cross_validated_log10_lr(1e8 * scores + 5e9, pairs, CalibrationSettings(), Run(1))
    assert scaled == pytest.approx(plain, abs=1e-4)


def test_what_cannot_be_calibrated_is_refused():
    scores, pairs = random_scores(5)
    with pytest.raises(Refusal, match="same score"):
        calibrate(np.ones_like(scores), pairs, CalibrationSettings())
    with pytest.raises(Refusal, match="at least 4 speakers"):
        cross_validated_log10_lr(*random_scores(5, speakers=3), CalibrationSettings(), Run(1))
    with pytest.raises(Refusal, match="too large"):
        require_feasible(810_000, 300, 2, CalibrationSettings())
    with pytest.raises(Refusal, match="bi-Gaussianized"):
        require_feasible(810_000, 300, 1, CalibrationSettings(method="bi-gaussianized"))
    require_feasible(810_000, 300, 1, CalibrationSettings())


@pytest.mark.parametrize("method", ["logistic", "bi-gaussianized"])
@pytest.mark.parametrize("systems", [1, 2])
def test_a_calibration_knows_whether_it_rises(method, systems):
    scores, pairs = random_scores(6, systems=systems)
    settings = CalibrationSettings(method=method)
    assert calibrate(scores, pairs, settings).rises
    assert not calibrate(-scores, pairs, settings).rises


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_a_fusion_with_a_negative_weight_rises_in_any_units(scale):
    scores, pairs = random_scores(7, speakers=30)
    channel = np.random.default_rng(0).normal(0, 2, scores.shape)
    fit = calibrate(np.hstack([scores + channel, scale * channel]), pairs, CalibrationSettings())
    assert fit.weights[1] < 0 and fit.rises


def test_a_calibration_of_the_first_release_is_read_and_written_as_it_was():
    stored = '{"weights":[-0.5],"offset":0.25,"kappa":1.0,"balanced":true}'
    fit = Calibration.model_validate_json(stored)
    assert fit.model_dump_json() == stored
    assert (fit.settings, fit.rises) == (CalibrationSettings(), False)
    assert fit.log10_lr(np.array([2.0])) == pytest.approx(-0.75 / np.log(10))


def test_a_fusion_takes_the_most_cautious_settings_and_any_mapping():
    mapped = CalibrationSettings(method="bi-gaussianized", kappa=0.001, balanced=False)
    assert for_fusion([CalibrationSettings(), mapped]) == CalibrationSettings(method=mapped.method)
