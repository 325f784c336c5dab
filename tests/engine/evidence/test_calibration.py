import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from tests.support.trials import random_scores
from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.calibration import Regularisation, calibrate
from voicecase.engine.evidence.cross_validation import cross_validated_log10_lr, require_fusable
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import SpeakerPairs


@pytest.mark.parametrize(
    ("balanced", "slope", "offset"), [(True, 0.868730, -0.521748), (False, 0.855714, -0.425314)]
)
def test_reference_values(balanced, slope, offset):
    scores = np.array([1, 2, 3, 4, -4, -3, -2, -1, 0, 0.5])[:, None]
    pairs = SpeakerPairs(np.array(list("abcdaaabbc")), np.array(list("abcdbcdcdd")))
    fit = calibrate(scores, pairs, Regularisation(kappa=1, balanced=balanced))
    assert (*fit.weights, fit.offset) == pytest.approx((slope, offset), abs=1e-6)


@given(st.integers(0, 999), st.integers(1, 3), st.floats(0, 6))
def test_the_fit_minimises_the_stated_cost(seed, systems, separation):
    scores, pairs = random_scores(seed, speakers=8, systems=systems, separation=separation)

    def cost(parameters):
        z = scores @ parameters[:-1] + parameters[-1]
        same, both = pairs.same, np.logaddexp(0, z) + np.logaddexp(0, -z)
        errors = np.logaddexp(0, -z[same]).mean() + np.logaddexp(0, z[~same]).mean()
        return errors / 2 + (both[same].mean() + both[~same].mean()) / (4 * 8)

    fit = calibrate(scores, pairs, Regularisation())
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
    regularisation = Regularisation(kappa=kappa, balanced=balanced)
    log10_lr = cross_validated_log10_lr(scores, pairs, regularisation, Run(2))
    sides = np.array([pairs.questioned_speaker, pairs.known_speaker])
    for trial in range(0, len(scores), 5):
        rest = ~np.isin(sides, sides[:, trial]).any(axis=0)
        fit = calibrate(scores[rest], SpeakerPairs(*sides[:, rest]), regularisation)
        assert log10_lr[trial] == pytest.approx(fit.log10_lr(scores[trial]), abs=1e-4)


def test_a_speakers_other_trials_cannot_move_their_lr():
    scores, pairs = random_scores(2)
    before = cross_validated_log10_lr(scores, pairs, Regularisation(), Run(1))
    own = (pairs.questioned_speaker == "s000") | (pairs.known_speaker == "s000")
    scores[own & ~pairs.same] += 7
    after = cross_validated_log10_lr(scores, pairs, Regularisation(), Run(1))
    assert after[0] == pytest.approx(before[0], abs=1e-6)
    assert np.abs(after - before)[~own].min() > 1e-4


def test_perfect_separation_gives_modest_lrs():
    scores, pairs = random_scores(3, speakers=20, separation=50)
    assert np.abs(calibrate(scores, pairs, Regularisation()).log10_lr(scores)).max() < 2


def test_an_outlier_and_a_huge_scale_do_not_break_the_fit():
    scores, pairs = random_scores(4)
    scores[1] = -1e4
    plain = cross_validated_log10_lr(scores, pairs, Regularisation(), Run(1))
    scaled = cross_validated_log10_lr(1e8 * scores + 5e9, pairs, Regularisation(), Run(1))
    assert scaled == pytest.approx(plain, abs=1e-4)


def test_what_cannot_be_calibrated_is_refused():
    scores, pairs = random_scores(5)
    with pytest.raises(Refusal, match="same score"):
        calibrate(np.ones_like(scores), pairs, Regularisation())
    with pytest.raises(Refusal, match="at least 4 speakers"):
        cross_validated_log10_lr(*random_scores(5, speakers=3), Regularisation(), Run(1))
    with pytest.raises(Refusal, match="too large"):
        require_fusable(810_000, 300)
