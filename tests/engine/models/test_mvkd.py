import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from voicecase.engine.errors import Refusal
from voicecase.engine.models.mvkd import train_mvkd


def speakers(rng, count=30, features=3, spread=3.0):
    mixing = rng.normal(size=(features, features)) + 3 * np.eye(features)
    return [
        (rng.normal(0, spread, features) + rng.normal(size=(rng.integers(1, 12), features)))
        @ mixing
        for _ in range(count)
    ]


def test_gives_the_published_values_for_glass(shared):
    glass = np.loadtxt(shared / "reference/glass.csv", delimiter=",", skiprows=1, usecols=(6, 7, 8))
    scores = train_mvkd(np.split(glass, 200)).scores([glass[:6]], [glass[6:12], glass[18:24]])
    assert np.exp(scores[0]) == pytest.approx([20.5896672, 0.0116139204], rel=1e-7)


def test_unequal_counts_agree_with_the_formula_written_out():
    *background, first, second = speakers(np.random.default_rng(1))
    means = np.array([tokens.mean(axis=0) for tokens in background])
    counts = np.array([len(tokens) for tokens in background])
    residuals = np.concatenate([tokens - tokens.mean(axis=0) for tokens in background])
    within = residuals.T @ residuals / (counts - 1).sum()
    kernel = (4 / (7 * len(means))) ** (2 / 7) * (np.cov(means.T) - within * np.mean(1 / counts))

    def density(value, count):
        return multivariate_normal(value, within / count + kernel).pdf(means).mean()

    n1, n2, y1, y2 = len(first), len(second), first.mean(axis=0), second.mean(axis=0)
    assert n1 != n2
    expected = multivariate_normal(y1, within / n1 + within / n2).logpdf(y2) + np.log(
        density((n1 * y1 + n2 * y2) / (n1 + n2), n1 + n2) / density(y1, n1) / density(y2, n2)
    )
    assert train_mvkd(background).scores([first], [second])[0, 0] == pytest.approx(expected)


@given(st.integers(0, 1000), st.integers(1, 6), st.sampled_from([0.0, 0.3, 30.0]))
def test_scores_are_finite_symmetric_and_free_of_units(seed, features, spread):
    rng = np.random.default_rng(seed)
    data = speakers(rng, features=features, spread=spread)
    scores = train_mvkd(data[5:]).scores(data[:5], data[:5])
    scale = 10.0 ** rng.integers(-4, 5, features)
    rescaled = [tokens * scale + 7 for tokens in data]
    assert np.isfinite(scores).all()
    assert scores == pytest.approx(scores.T, abs=1e-6)
    again = train_mvkd(rescaled[5:]).scores(rescaled[:5], rescaled[:5])
    assert again == pytest.approx(scores, rel=1e-5, abs=1e-5)


def test_speakers_who_do_not_differ_give_weak_evidence():
    rng = np.random.default_rng(2)
    background = [rng.normal(size=(8, 4)) for _ in range(100)]
    background = [tokens - 0.3 * tokens.mean(axis=0) for tokens in background]  # C is negative
    samples = list(rng.normal(size=(40, 8, 4)))
    scores = train_mvkd(background).scores(samples[:20], samples[20:])
    assert np.abs(scores).mean() < 0.7


def test_samples_far_from_every_speaker_stay_finite():
    data = speakers(np.random.default_rng(3))
    assert np.isfinite(train_mvkd(data).scores([data[0] + 1e4], [data[1] + 1e4, data[2]])).all()


def test_refuses_too_few_speakers_and_features_that_do_not_vary():
    data = speakers(np.random.default_rng(4))
    with pytest.raises(Refusal, match="at least 4 training speakers"):
        train_mvkd(data[:3])
    with pytest.raises(Refusal, match="6 more tokens than speakers"):
        train_mvkd([tokens[:1] for tokens in data])
    for spoilt in ([t * [1, 1, 0] + 0.1 for t in data], [t[:, [0, 1, 1]] for t in data]):
        with pytest.raises(Refusal, match="do not vary"):
            train_mvkd(spoilt)
