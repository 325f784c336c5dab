import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llreval.quick_eval import tarnon_2_eer_cllr_mincllr
from scipy import stats

from tests.support.trials import random_trials, trials_of
from voicecase.engine.errors import Refusal
from voicecase.engine.validation.evaluate import evaluate, measure
from voicecase.engine.validation.results import Metrics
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
    # Three pairs of three recordings have a scatter of 2 over a divisor of 1, and 0.1² within.
    expected = stats.t.ppf(0.975, 2) * np.sqrt(2 + 0.01)
    assert metrics(NamedTrials(*columns)).ci95_same == pytest.approx(expected)


def crossed(speakers, sessions, channels=1, seed=0):
    """Every recording against every other, both ways round. Each adds a variance of ½."""
    who, session = np.divmod(np.arange(speakers * sessions), sessions)
    one, other = np.tile(np.nonzero(~np.eye(len(who), dtype=bool)), channels)
    effect = np.random.default_rng(seed).normal(0, np.sqrt(0.5), len(who))
    log10_lr = np.where(who[one] == who[other], 2, -2) + effect[one] + effect[other]
    who, session = who.astype(str), session.astype(str)
    return NamedTrials(who[one], who[other], log10_lr, session[one], session[other])


def test_precision_allows_for_shared_recordings():
    found = metrics(crossed(150, 3))
    assert (found.ci95, found.ci95_same) == pytest.approx((1.96, 1.96), rel=0.08)


def test_swaps_and_channels_add_no_pairs_and_no_certainty():
    once, thrice = (evaluate(crossed(10, 3, channels)).metrics for channels in (1, 3))
    assert (once.same_trials, thrice.same_trials) == (60, 180)
    assert dict(once.distinct) == {
        "same_speakers": 10,
        "different_speakers": 45,
        "same_recordings": 30,
        "different_recordings": 45 * 9,
    }
    assert (thrice.distinct, thrice.bounds) == (once.distinct, once.bounds)
    assert (thrice.ci95, thrice.ci95_same) == pytest.approx((once.ci95, once.ci95_same))
    for name, interval in once.intervals.items():
        assert thrice.intervals[name] == pytest.approx(interval)


def test_unnamed_recordings_are_not_counted():
    distinct = metrics(random_trials(1)).distinct
    assert (distinct.different_speakers, distinct.same_recordings) == (66, None)


def test_the_reported_cllr_is_that_of_the_capped_lrs():
    trials = random_trials(4, separation=4)
    found = evaluate(trials).metrics
    capped = Trials(
        trials.questioned_speaker, trials.known_speaker, trials.log10_lr.clip(*found.bounds)
    )
    assert found.cllr_reported == pytest.approx(metrics(capped).cllr)
    assert found.cllr_reported != pytest.approx(found.cllr)


@given(st.integers(0, 999), st.integers(5, 12), st.floats(0, 30))
def test_every_interval_holds_its_estimate(seed, speakers, separation):
    found = measure(random_trials(seed, speakers=speakers, recordings=2, separation=separation))
    assert len(found.intervals) == 12
    for name, (low, high) in found.intervals.items():
        assert 0 <= low <= getattr(found, name) + 1e-9 and getattr(found, name) <= high


def test_a_test_without_misleading_trials_does_not_rule_them_out():
    found = measure(random_trials(1, speakers=30, separation=30))
    exact = stats.beta.ppf(0.975, 1, 30)
    assert found.misleading_same == 0
    assert exact <= found.intervals["misleading_same"][1] < 1.1 * exact


def test_metrics_of_the_first_definitions_are_written_as_they_were():
    new = metrics(random_trials(1))
    stored = new.model_dump_json(exclude={"definitions", "distinct", "cllr_reported"})
    old = Metrics.model_validate_json(stored)
    assert (new.definitions, old.definitions, old.cllr_reported) == (2, 1, None)
    assert old.model_dump_json() == stored


def test_what_a_table_is_too_small_for_is_none():
    evaluation = evaluate(trials_of([], [0.1, 2]))
    ours = evaluation.metrics
    assert (ours.cllr, ours.eer, ours.bounds, ours.ci95, evaluation.curves) == (None,) * 5
    assert ours.misleading_different == 0.5


def test_intervals_rest_on_speakers_and_not_trials():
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
