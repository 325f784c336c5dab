import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.evidence import sharing
from voicecase.engine.evidence.sharing import Degree, cautious_log10_lr

RATIOS, SHARES = st.floats(-6, 6), st.floats(0, 1.2)


def profiles(rng, count, channel=0.0, seat=None):
    measures = rng.standard_normal((count, 30)) + channel
    pattern = 0 if seat is None else np.random.default_rng(seat).normal(0, 0.15, 300)
    ripple = rng.normal(0, 0.05, (count, 2, 300)) + pattern
    return {"traces": measures[:, :20], "floors": measures[:, 20:], "ripple": ripple}


@pytest.fixture(scope="module")
def found():
    rng = np.random.default_rng(0)
    channels = np.arange(120) // 10
    heard = profiles(rng, 120, 3 * rng.standard_normal((12, 30))[channels])
    model = sharing.learn([(heard, channels, (np.arange(120) // 2).astype(str))])

    def of(one, other, stated="unknown"):
        sides = profiles(rng, 20, **one), profiles(rng, 20, **other)
        return sharing.finding(sharing.degree(model, *sides, stated))

    return of


def test_traces_show_one_line_or_two(found):
    assert found({"channel": 5}, {"channel": 5}) == "shared"
    assert found({"channel": 5}, {"channel": 9}) == "separate"
    assert found({"channel": 5}, {"channel": 7}) == "unknown"


def test_the_ripple_shows_a_seat_whatever_the_traces(found):
    assert found({"seat": 1}, {"seat": 1, "channel": 3}) == "shared"
    assert found({"seat": 1}, {"seat": 2}) == "separate"


def test_what_is_stated_cannot_undo_what_the_exhibits_show(found):
    assert found({}, {}, "separate") == "unknown"
    assert found({"seat": 1}, {"seat": 1}, "separate") == "shared"
    assert found({}, {"channel": 1.3}, "shared") == "shared"
    assert found({}, {"channel": 3}, "shared") == "unknown"


@given(RATIOS, RATIOS, SHARES, SHARES, st.floats(0, 1))
def test_the_ratio_is_never_further_from_one_than_any_that_is_possible(a, b, one, other, between):
    least, most = sorted((one, other))
    reported = cautious_log10_lr(np.array(a), np.array(b), Degree(least, most))
    possible = a + (least + between * (most - least)) * (b - a)
    assert abs(reported) <= abs(possible) + 1e-9
    assert reported * possible >= -1e-9


def test_only_a_strange_pair_that_may_share_a_channel_is_held_back_further():
    trials = np.random.default_rng(0).normal(-0.4, 0.05, (500, 2))
    model, pairs = {"strangeness": sharing.strangeness_scale(trials)}, [[-0.4, 0], [-0.25, 0]]
    usual, strange = sharing.strangeness_margin(model, np.array(pairs), Degree(1, 1))
    assert usual == 0 and strange == pytest.approx(1.25, abs=0.15)
    assert not sharing.strangeness_margin(model, np.array(pairs), Degree(0, 0)).any()
    assert sharing.held_back(np.array([-1, 0.5, 2]), 1).tolist() == [-1, 0, 1]

    untold = {"strangeness": sharing.strangeness_scale(trials[:, :0])}
    assert sharing.strangeness_margin(untold, np.zeros((2, 0)), Degree(1, 1)).tolist() == [0, 0]
