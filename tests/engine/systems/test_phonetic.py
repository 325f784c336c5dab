from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tokens import vowel
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.engine.features.formant_table import FormantTable
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech, TrainingSet
from voicecase.engine.systems.registry import make_system

SAMPLES = np.tile(vowel([750, 1150, 2450, 3400], [400, 2000, 2600, 3500], 110), 30)


def speech(*tokens):
    """Thirty vowels of 0.2 s, with no speech detected in the last second."""
    return Speech(
        Waveform(SAMPLES, 16000), np.arange(600) < 500, tuple(Segment(*t) for t in tokens)
    )


def vowels(count):
    return speech(*((0.2 * n, 0.2 * n + 0.2, "AY") for n in range(count)))


def test_only_tokens_that_can_be_measured_count():
    heard = speech(
        (0.01, 0.07, "AY"),
        (0.01, 0.07, "AY"),  # twice
        (0.2, 0.25, "AY"),  # too short
        (0.4, 0.6, "IY"),
        (0.6, 0.8, "aɪ"),
        (1, 3.5, "AY"),  # too long
        (4, 4.1, "m"),
        (5.2, 5.4, "AY"),  # not speech
    )
    assert [token.start_s for token in make_system("formants").tokens(heard)] == [0.01, 0.6]
    assert make_system("formants", {"labels": " IY "}).amount(heard) == 1
    assert make_system("nasals").amount(heard) == 1


def test_a_label_is_the_same_however_its_accents_are_stored():
    assert make_system("formants", {"labels": ["\u00e3"]}).amount(speech((0, 0.2, "a\u0303"))) == 1


@given(st.integers(1, 25), st.floats(1, 30))
def test_a_cut_keeps_the_first_tokens(count, amount):
    system = make_system("formants")
    assert (
        system.tokens(system.cut(vowels(count), amount))
        == list(vowels(count).tokens)[: int(amount)]
    )


@pytest.mark.parametrize(("name", "features"), [("formants", 8), ("nasals", 12)])
def test_a_cut_leaves_the_measurements_as_they_were(name, features):
    system = make_system(name, {"labels": ["AY"]})
    whole, cut = (
        system.measure(each, for_training=False)["tokens"]
        for each in (vowels(9), system.cut(vowels(9), 4))
    )
    assert whole.shape == (9, features)
    assert cut == pytest.approx(whole[:4], rel=1e-3, abs=0.01)


def test_a_table_replaces_the_tracker_for_the_tokens_that_it_covers():
    times_s = np.concatenate([np.linspace(0, 0.2, 5), np.linspace(0.41, 0.5, 9), [0.7]])
    table = FormantTable(times_s, np.column_stack([1000 + 1000 * times_s, 0 * times_s + 2222]))
    heard, system = (
        replace(vowels(4), formants=table),
        make_system("formants", {"measurements": "table"}),
    )
    (token,) = system.measure(heard, for_training=False)["tokens"]
    assert token[[0, 2, 4, 5]] == pytest.approx([1100, 0, 2222, 0], abs=1e-6)
    assert token[1] < 0
    assert system.amount(heard.between(0.1, 1)) == system.amount(vowels(4)) == 0
    with pytest.raises(Refusal, match="tracks them itself"):
        make_system("formants").amount(heard)


def scores(settings=None, channel=0.0):
    """Of forty speakers against themselves, with `channel` added to every questioned token."""
    rng, system = np.random.default_rng(0), make_system("nasals", settings)
    tokens = 2 * rng.normal(size=(80, 1, 1, 4)) + rng.normal(size=(80, 2, 6, 4))
    tokens[:, 0] += channel
    measured = [{"tokens": each} for each in tokens.reshape(160, 6, 4)]
    sides = np.tile(["questioned", "known"], 40)
    training = TrainingSet(measured[:80], np.arange(40).repeat(2).astype(str), sides, sides)
    return system.score(system.train(training, Run()), measured[80::2], measured[81::2], Run())


def test_what_a_condition_adds_to_everybody_is_taken_out():
    assert np.diag(scores()).mean() > 2
    assert np.median(scores()) < -5
    assert scores(channel=5) == pytest.approx(scores())


def test_the_knee_only_draws_in_the_extremes():
    assert scores() == pytest.approx(3 * np.arcsinh(scores({"score_knee": 0}) / 3))


@pytest.mark.parametrize("labels", [[], [" "], 5])
def test_refuses_settings_without_a_label(labels):
    with pytest.raises(Refusal, match="labels"):
        make_system("nasals", {"labels": labels})
