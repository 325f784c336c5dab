import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llreval.quick_eval import tarnon_2_eer_cllr_mincllr
from scipy import stats

from tests.support.trials import random_trials, trials_of
from voicecase.engine.errors import Refusal
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.trials import NamedTrials, Trials, require_few_enough


def metrics(trials):
    return evaluate(trials, bootstrap=False).metrics


def test_reference_values():
    assert metrics(trials_of([3, 3], [1 / 3, 1 / 3])).cllr == pytest.approx(0.4150374993, abs=1e-9)
    assert metrics(trials_of([1], [0.01] * 100 + [100])).cllr == pytest.approx(
        0.5400680237, abs=1e-9
    )


@given(st.integers(0, 999), st.integers(3, 15), st.floats(0, 5), st.sampled_from([0, 1, 9]))
def test_agrees_with_llreval_with_and_without_ties(seed, speakers, separation, decimals):
    trials = random_trials(seed, speakers=speakers, recordings=2, separation=separation)
    trials = Trials(
        trials.questioned_speaker, trials.known_speaker, trials.log10_lr.round(decimals)
    )
    ln_lr, ours = trials.log10_lr * np.log(10), metrics(trials)
    expected = tarnon_2_eer_cllr_mincllr(ln_lr[trials.same], ln_lr[~trials.same])
    assert (ours.eer, ours.cllr, ours.cllr_min) == pytest.approx(expected, abs=1e-4)


def test_pair_metrics_by_hand():
    trials = Trials(
        np.array(list("aaaabb")), np.array(list("aabbaa")), np.array([1, 3, -1, 1, -2, -2.0])
    )
    ours = metrics(trials)
    assert ours.ci95 == pytest.approx(stats.t.ppf(0.975, 3) * np.sqrt(4 / 3))
    assert ours.ci95_same == pytest.approx(stats.t.ppf(0.975, 1) * np.sqrt(2))
    assert ours.cllr_mean == pytest.approx((np.log2(1.01) + (1 + np.log2(1.01)) / 2) / 2)
    assert (ours.misleading_same, ours.misleading_different) == (0, 0.25)


def test_swapping_two_recordings_shows_no_precision():
    speakers, values = np.array(list("aaaaaa")), np.array([1, 1.2, 3, 3.2, 2, 2.2])
    columns = speakers, speakers, values, np.array(list("xyxzyz")), np.array(list("yxzxzy"))
    assert metrics(NamedTrials(*(column[:2] for column in columns))).ci95_same is None
    assert metrics(NamedTrials(*columns)).ci95_same == pytest.approx(stats.t.ppf(0.975, 2))


def test_what_a_table_is_too_small_for_is_none():
    evaluation = evaluate(trials_of([], [0.1, 2]))
    ours = evaluation.metrics
    assert (ours.cllr, ours.eer, ours.bounds, ours.ci95, evaluation.curves) == (None,) * 5
    assert ours.misleading_different == 0.5


def test_the_bootstrap_draws_speakers_and_not_trials():
    trials = random_trials(1, speakers=20)
    columns = (trials.questioned_speaker, trials.known_speaker, trials.log10_lr)
    once, often = (evaluate(Trials(*(np.tile(c, n) for c in columns))).metrics for n in (1, 5))
    low, high = once.intervals["cllr"]
    assert low < once.cllr < high
    assert often.intervals["cllr"] == pytest.approx((low, high))


def test_neither_row_order_nor_names_matter():
    trials = random_trials(2, recordings=2)
    order = np.random.default_rng(0).permutation(len(trials.same))
    first, second = (
        np.array([name[::-1] for name in side[order]])
        for side in (trials.questioned_speaker, trials.known_speaker)
    )
    before, after = evaluate(trials), evaluate(Trials(first, second, trials.log10_lr[order]))
    assert after.curves == before.curves
    for name, interval in before.metrics.intervals.items():
        assert after.metrics.intervals[name] == pytest.approx(interval)


def test_curves():
    trials = random_trials(3, speakers=40)
    evaluation = evaluate(trials, bootstrap=False)
    curves, same = evaluation.curves, trials.log10_lr[trials.same]
    for x, y in zip(curves.tippett_same.x, curves.tippett_same.y, strict=True):
        assert y == pytest.approx((same <= x + 1e-6).mean())
    falling = curves.tippett_different.y
    assert (falling[0], falling[-1]) == pytest.approx((1, 1 / 1560), abs=1e-6)
    even = curves.ece.x.index(0)
    at_even_odds = (curves.ece.y[even], curves.ece_min.y[even], curves.ece_neutral.y[even])
    assert at_even_odds == pytest.approx(
        (evaluation.metrics.cllr, evaluation.metrics.cllr_min, 1), abs=1e-6
    )
    assert (np.diff(curves.det.x) <= 0).all() and (np.diff(curves.det.y) >= 0).all()
    assert (np.diff(curves.calibration.y) >= 0).all()
    assert sum(speaker.different_trials for speaker in evaluation.speakers) == 2 * 1560


def test_refusals():
    with pytest.raises(Refusal, match="finite"):
        evaluate(trials_of([np.inf], [0.1]))
    with pytest.raises(Refusal, match="limit of 2,000,000"):
        require_few_enough(2_000_001)
