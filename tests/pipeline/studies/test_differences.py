import numpy as np
import pytest

from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.trials import Trials
from voicecase.pipeline.studies.differences import (
    cllr_difference,
    jackknife_sd,
    metric_differences,
)

QUESTIONED, KNOWN = np.tile(np.indices((30, 30)).reshape(2, -1), 2)
SAME = QUESTIONED == KNOWN


def trials(seed, separation=1.0, hardness=0.0):
    noise = np.random.default_rng(seed).normal(0, 0.5, len(SAME))
    log10_lr = np.where(SAME, separation - hardness, -separation) + noise
    return Trials(QUESTIONED.astype(str), KNOWN.astype(str), log10_lr)


def test_a_system_does_not_differ_from_itself():
    difference = cllr_difference([[trials(0)]], [[trials(0)]])
    assert difference.interval == (0, 0) and not difference.real


def test_pairing_finds_a_small_loss_among_very_unequal_speakers():
    hardness = np.random.default_rng(1).exponential(1, 30)[QUESTIONED]
    good, worse = trials(0, 1, hardness), trials(0, 0.9, hardness)
    difference = cllr_difference([[good]], [[worse]])
    assert difference.value == pytest.approx(cllr(worse) - cllr(good))
    assert difference.real and difference.interval[0] < difference.value < difference.interval[1]


def test_equally_good_systems_are_seldom_told_apart():
    found = [cllr_difference([[trials(n)]], [[trials(100 + n)]]).real for n in range(20)]
    assert sum(found) <= 3


def test_unsteady_seeds_and_chance_in_training_each_hide_a_difference():
    base, worse = trials(0), trials(0, 0.8)
    assert cllr_difference([[base]], [[worse]]).real
    assert not cllr_difference([[base]], [[worse]], training_sd=0.2).real
    assert not cllr_difference([[base]], [[trials(0, 0.4), trials(0, 1.5)]]).real


def test_intervals_widen_to_hold_together():
    alone, among = (cllr_difference([[trials(0)]], [[trials(1)]], n).interval for n in (1, 3))
    assert among[0] < alone[0] and alone[1] < among[1]


def test_the_two_bootstraps_agree_on_cllr():
    one, other = trials(0), trials(1, 0.7)
    general = metric_differences(one, other, ["cllr", "ci95_same"])["cllr"]
    assert general.interval == pytest.approx(cllr_difference([[one]], [[other]]).interval, abs=1e-5)


def test_the_jackknife_of_a_mean_is_its_standard_error():
    values = np.random.default_rng(0).normal(size=7)
    left_out = [np.delete(values, n).mean() for n in range(7)]
    assert jackknife_sd(left_out) == pytest.approx(values.std(ddof=1) / np.sqrt(7))
