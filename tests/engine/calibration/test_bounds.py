import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lir.algorithms.bayeserror import elub as lir_elub

from tests.support.trials import random_trials, trials_of
from voicecase.engine.calibration.bounds import elub
from voicecase.engine.validation.trials import Trials


def test_reference_values():
    trials = trials_of([1000] * 90 + [0.101] * 10, [0.101] * 990 + [1000] * 10)
    assert 10 ** np.array(elub(trials)) == pytest.approx([0.1122018, 79.4328235], rel=1e-6)


@given(st.integers(0, 999), st.integers(4, 30), st.floats(0, 6))
def test_agrees_with_lir(seed, speakers, separation):
    trials = random_trials(seed, speakers=speakers, separation=separation)
    once = trials.questioned_speaker <= trials.known_speaker
    trials = Trials(
        trials.questioned_speaker[once], trials.known_speaker[once], trials.log10_lr[once]
    )
    expected = lir_elub(trials.log10_lr.copy(), trials.same.astype(int))
    assert elub(trials) == pytest.approx(expected, abs=1e-9)


def test_more_recordings_of_the_same_people_cannot_widen_the_bounds():
    trials = random_trials(1, speakers=15, separation=5)
    columns = (trials.questioned_speaker, trials.known_speaker, trials.log10_lr)
    assert elub(Trials(*(np.tile(column, 9) for column in columns))) == elub(trials)


def test_swapping_the_speakers_cannot_widen_the_bounds():
    pairs = random_trials(1, speakers=40)
    trials = Trials(pairs.questioned_speaker, pairs.known_speaker, np.where(pairs.same, 9.0, -9.0))
    assert round(10 ** elub(trials)[1]) == 759 <= 40 * 39 / 2 + 1
    assert round(10 ** elub(trials, ordered=True)[1]) == 1514
