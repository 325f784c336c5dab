import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from voicecase.engine.errors import Refusal
from voicecase.engine.models.back_end import BackEnd
from voicecase.engine.models.plda import Plda, require_repeated_speakers, train_plda
from voicecase.engine.models.projection import lda, whitening


def random_plda(generator, size=3):
    first, second = generator.standard_normal((2, size, size + 2))
    return Plda(generator.standard_normal(size), first @ first.T, second @ second.T / 3)


def drawn(plda, generator, speakers):
    labels = np.repeat(np.arange(speakers), generator.integers(1, 5, speakers))
    voices = generator.multivariate_normal(plda.mean, plda.between, speakers)
    noise = generator.multivariate_normal(0 * plda.mean, plda.within, len(labels))
    return voices[labels] + noise, labels.astype(str)


def joint(plda, vectors):
    """ln p of vectors that share one speaker."""
    count = len(vectors)
    covariance = np.kron(np.ones((count, count)), plda.between) + np.kron(
        np.eye(count), plda.within
    )
    return multivariate_normal.logpdf(np.ravel(vectors), np.tile(plda.mean, count), covariance)


@given(st.integers(0, 999), st.integers(1, 5))
def test_scores_equal_the_explicit_joint_gaussian(seed, size):
    generator = np.random.default_rng(seed)
    plda, (questioned, known) = (
        random_plda(generator, size),
        generator.standard_normal((2, 2, size)),
    )
    expected = [
        [joint(plda, [q, k]) - joint(plda, [q]) - joint(plda, [k]) for k in known]
        for q in questioned
    ]
    assert plda.scores(questioned, known) == pytest.approx(np.array(expected), abs=1e-6)


def test_em_never_lowers_the_likelihood():
    generator = np.random.default_rng(0)
    vectors, speakers = drawn(random_plda(generator), generator, 40)
    fits = [train_plda(vectors, speakers, iterations) for iterations in range(6)]
    likelihoods = [sum(joint(fit, vectors[speakers == s]) for s in set(speakers)) for fit in fits]
    assert np.diff(likelihoods).min() > -1e-6


def test_training_recovers_the_model():
    generator = np.random.default_rng(1)
    true = random_plda(generator)
    found = train_plda(*drawn(true, generator, 5000), 30)
    assert np.linalg.norm(found.between - true.between) < 0.06 * np.linalg.norm(true.between)
    assert np.linalg.norm(found.within - true.within) < 0.06 * np.linalg.norm(true.within)


def test_lda_finds_the_speakers_and_whitening_whitens():
    plda = Plda(np.zeros(3), np.diag([0.01, 4, 0.01]), np.diag([9.0, 1, 9]))
    vectors, speakers = drawn(plda, np.random.default_rng(2), 500)
    [direction] = lda(vectors, speakers, 1).T
    assert abs(direction[1]) > 0.99 * np.linalg.norm(direction)
    assert np.cov((vectors @ whitening(vectors)).T) == pytest.approx(np.eye(3), abs=1e-9)


def test_the_back_end_shrinks_more_for_less_data_and_removes_each_sides_shift():
    generator, back_end, shrinkage = np.random.default_rng(3), BackEnd(), []
    shift = 2 * generator.standard_normal(40)
    for count in (12, 400):
        voices = generator.standard_normal((count + 50, 40))
        questioned, known = (voices + 0.5 * generator.standard_normal(voices.shape) for _ in "qk")
        vectors = np.vstack([questioned[50:] + shift, known[50:]])
        speakers, sides = np.tile(np.arange(count), 2), np.repeat(["questioned", "known"], count)
        model = back_end.train(vectors, np.ones(2 * count), speakers.astype(str), sides)
        scores = back_end.scores(model, questioned[:50] + shift, known[:50])
        assert (scores.argmax(axis=1) == np.arange(50)).mean() > 0.9
        shrinkage.append(model.shrinkage)
    assert np.ravel(shrinkage) == pytest.approx([40 / 52, 28 / 40, 40 / 440, 28 / 428])


def test_one_session_per_speaker_is_refused():
    with pytest.raises(Refusal, match="0 training speakers have more than one session"):
        require_repeated_speakers(np.array(list("aabbcc")), np.array(list("111111")))
