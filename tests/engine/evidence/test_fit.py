import numpy as np
import pytest

from voicecase.engine.channels.traces import KINDS
from voicecase.engine.evidence import fit

WIDTH = sum(KINDS.values())
UNITS = np.geomspace(0.01, 10, WIDTH)
SHIFTS = np.eye(4).repeat([*KINDS.values()], axis=1) * UNITS


def recordings(rng, count, pitch_hz=120):
    """Measures that are correlated, and in very different units."""
    mixing = np.random.default_rng(0).standard_normal((WIDTH, WIDTH)) + 3 * np.eye(WIDTH)
    traces = rng.standard_normal((count, WIDTH)) @ mixing * UNITS
    return traces, rng.normal(0, 0.1, (count, 2)), pitch_hz * np.exp(rng.normal(0, 0.14, count))


def learnt(rng, speakers):
    traces, strangeness, pitches_hz = recordings(rng, 2 * speakers)
    names, tested = np.arange(speakers).repeat(2).astype(str), np.ones(2 * speakers, bool)
    return fit.learn(fit.Reference(traces, names, tested, SHIFTS, strangeness, pitches_hz))


def failures(model, traces, strangeness, pitches_hz):
    """The labels that each recording fails on."""
    every = (
        fit.assess(model, {"traces": row[None], "pitch": [hz]}, strange[None])
        for row, strange, hz in zip(traces, strangeness, pitches_hz, strict=True)
    )
    return [{check.label for check in checks if check.distance > 1} for checks in every]


@pytest.mark.parametrize("speakers", [10, 40])
def test_few_recordings_like_the_validations_are_refused(speakers):
    rngs = map(np.random.default_rng, range(5))
    failed = [
        each for rng in rngs for each in failures(learnt(rng, speakers), *recordings(rng, 100))
    ]
    assert np.mean([bool(each) for each in failed]) < 0.025


def test_each_kind_of_misfit_is_named():
    rng = np.random.default_rng(1)
    model = learnt(rng, 40)
    traces, strangeness, pitches_hz = recordings(rng, 60)
    echoing = traces.copy()
    echoing[:, 28:42] += 3 * traces[:, 28:42].std(axis=0)
    for label, changed in {
        "Echo": (echoing, strangeness, pitches_hz),
        "Voice, to the system": (traces, strangeness + np.array([0, 0.7]), pitches_hz),
        "Pitch": (traces, strangeness, pitches_hz * 2.2),
    }.items():
        assert np.mean([label in each for each in failures(model, *changed)]) > 0.85


def test_a_shift_too_slight_for_any_one_measure_is_found_along_its_direction():
    rng = np.random.default_rng(3)
    traces, *rest = recordings(rng, 60)
    failed = failures(learnt(rng, 100), traces + 9 * SHIFTS[3], *rest)
    assert np.all(2 * traces.std(axis=0) > 9 * UNITS)
    assert np.mean(["Fine detail and coding" in each for each in failed]) > 0.7


def test_a_system_that_cannot_tell_has_no_checks_of_its_own():
    traces, _, pitches_hz = recordings(np.random.default_rng(2), 40)
    nothing, names = np.zeros((40, 0)), np.arange(40).astype(str)
    model = fit.learn(fit.Reference(traces, names, np.ones(40, bool), SHIFTS, nothing, pitches_hz))
    checks = fit.assess(model, {"traces": traces[:3], "pitch": pitches_hz[:3]}, nothing[:3])
    assert [check.subject for check in checks] == ["channel"] * 4 + ["voice"]


@pytest.mark.parametrize(
    ("one", "other", "refused"),
    [
        (0.7, 0.7, True),
        (-0.9, -0.5, True),
        (0.95, 0.35, False),
        (0.9, -0.9, False),
        (0.5, 0.5, False),
    ],
)
def test_two_voices_at_one_edge_are_refused_together(one, other, refused):
    assert fit.both_at_an_edge(one, other) == refused
