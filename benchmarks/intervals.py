"""How often each 95% interval is exceeded on its bad side, in simulated validations.

Usage: python benchmarks/intervals.py [VALIDATIONS_PER_DESIGN]

A voice is a point in 12 dimensions, and a recording is that point plus noise. The noise is scaled
by a log-normal factor for the speaker and another for the recording, which the system does not
know. The score is that of two-covariance PLDA. Each validation is cross-validated and measured as
the product does it. The truth is what its own calibration and bounds give on many other speakers.
"""

import itertools
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.calibration.model import Calibration, calibrate
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.run import Run
from voicecase.engine.validation.evaluate import measure
from voicecase.engine.validation.metrics import cost_bits
from voicecase.engine.validation.ranking import Hull
from voicecase.engine.validation.results import Metrics
from voicecase.engine.validation.trials import NamedTrials, SpeakerPairs

DIMENSIONS = 12
POPULATION = 40_000
QUANTILES = 2000
CHANNEL_NOISE = 0.5
"""A channel's own noise, against the recording's."""


@dataclass(frozen=True)
class Voices:
    name: str
    noise: float
    """Within a speaker, against 1 between speakers."""
    unevenness: float
    """The standard deviation of the logarithm of a speaker's noise. A recording's is half that."""

    def draw(self, rng: np.random.Generator, speakers: int, sessions: int, channels: int) -> Floats:
        """(speakers, sessions, channels, dimensions)"""
        scale = rng.lognormal(0, self.unevenness, (speakers, 1, 1, 1)) * self.noise
        scale = scale * rng.lognormal(0, self.unevenness / 2, (speakers, sessions, 1, 1))
        noise = rng.standard_normal((speakers, sessions, 1, DIMENSIONS))
        if channels > 1:
            noise = noise + rng.normal(0, CHANNEL_NOISE, (speakers, sessions, channels, DIMENSIONS))
        return rng.standard_normal((speakers, 1, 1, DIMENSIONS)) + scale * noise

    def score(self, one: Floats, other: Floats) -> Floats:
        return (2 * one * other - (one**2 + other**2) / (1 + self.noise**2)).sum(axis=-1)


@dataclass(frozen=True)
class Layout:
    name: str
    questioned: tuple[int, ...]
    """The sessions on this side."""
    known: tuple[int, ...]
    channels: int = 1

    def scores(self, voices: Voices, one: Floats, other: Floats) -> Floats:
        """(..., questioned sessions, known sessions, channels)"""
        questioned, known = one.take(self.questioned, -3), other.take(self.known, -3)
        return voices.score(questioned[..., :, None, :, :], known[..., None, :, :, :])


VOICES = (
    Voices("good, even", 0.5, 0),
    Voices("good, uneven", 0.42, 0.3),
    Voices("poor, uneven", 1.0, 0.3),
)
LAYOUTS = (
    Layout("2 sessions, one side each", (0,), (1,)),
    Layout("3 sessions, one side each", (0,), (1, 2)),
    Layout("2 sessions, both sides", (0, 1), (0, 1)),
    Layout("3 sessions, both sides", (0, 1, 2), (0, 1, 2)),
    Layout("2 sessions, both sides, 3 channels", (0, 1), (0, 1), 3),
)
SPEAKERS = (10, 25, 60)


@dataclass(frozen=True)
class Population:
    """Each list holds the same-speaker values, then the different-speaker ones."""

    scores: list[Floats]
    """Condensed to the means of equal shares."""
    pair_means: list[Floats]
    deviations: list[Floats]
    """Of a score from the mean of its two speakers' scores over all their recordings, sorted."""
    hull: Hull


@cache
def population(voices: Voices, layout: Layout) -> Population:
    rng = np.random.default_rng(0)
    heard = voices.draw(rng, POPULATION, 3, layout.channels)
    apart = np.not_equal.outer(layout.questioned, layout.known)
    same = layout.scores(voices, heard, heard)[:, apart]
    classes = same, layout.scores(voices, heard, np.roll(heard, 1, axis=0))
    fresh, repeats = voices.draw(rng, POPULATION // 10, 60, layout.channels)[:, :, 0], 30
    again = (voices.score(fresh[:, :repeats], np.roll(fresh, n, 0)[:, repeats:]) for n in (0, 1))
    centred = (each - each.mean(axis=1, keepdims=True) for each in again)
    is_same = np.argsort(np.concatenate(classes, axis=None)) < same.size

    def condensed(values: Floats) -> Floats:
        return np.sort(values, axis=None).reshape(QUANTILES, -1).mean(axis=1)

    return Population(
        scores=[condensed(each) for each in classes],
        pair_means=[condensed(each.reshape(POPULATION, -1).mean(axis=1)) for each in classes],
        deviations=[np.sort(each, None) * np.sqrt(repeats / (repeats - 1)) for each in centred],
        hull=Hull.of(1.0 * is_same, 1.0 * ~is_same),
    )


def validation(
    rng: np.random.Generator, voices: Voices, layout: Layout, speakers: int
) -> tuple[Metrics, Calibration]:
    heard = voices.draw(rng, speakers, 3, layout.channels)
    every = layout.scores(voices, heard[:, None], heard[None])
    one, other, first, second, _ = np.indices(every.shape).reshape(5, -1)
    first, second = np.array(layout.questioned)[first], np.array(layout.known)[second]
    kept = (one != other) | (first != second)
    names = np.arange(speakers).astype("U3")
    who, sessions = (
        (names[one[kept]], names[other[kept]]),
        (names[first[kept]], names[second[kept]]),
    )
    scores, pairs, settings = (
        every.ravel()[kept][:, None],
        SpeakerPairs(*who),
        CalibrationSettings(),
    )
    log10_lr = cross_validated_log10_lr(scores, pairs, settings, Run(1))
    return measure(NamedTrials(*who, log10_lr, *sessions)), calibrate(scores, pairs, settings)


def truths(world: Population, metrics: Metrics, calibration: Calibration) -> dict[str, float]:
    def costs(scores: list[Floats], bounds: tuple[float, float] = (-np.inf, np.inf)) -> Floats:
        log10_lr = calibration.log10_lr(np.array(scores)[..., None]).clip(*bounds)
        return cost_bits(log10_lr, np.array([[True], [False]])).mean(axis=1)

    same, different = (calibration.log10_lr(each[:, None]) for each in world.scores)
    cost, slope = costs(world.scores), abs(calibration.weights[0]) / np.log(10)
    spread_same, spread_different = (slope * each.std() for each in world.deviations)
    share = 1 / metrics.speakers
    values = {
        "cllr": cost.mean(),
        "cllr_reported": costs(world.scores, metrics.bounds or (0, 0)).mean(),
        "cllr_min": world.hull.cllr_min,
        "calibration_loss": cost.mean() - world.hull.cllr_min,
        "cllr_same": cost[0],
        "cllr_different": cost[1],
        "cllr_mean": costs(world.pair_means).mean(),
        "eer": world.hull.eer,
        "misleading_same": (same < 0).mean(),
        "misleading_different": (different > 0).mean(),
        "ci95": 1.96 * np.sqrt(share * spread_same**2 + (1 - share) * spread_different**2),
        "ci95_same": 1.96 * spread_same,
    }
    return {name: float(value) for name, value in values.items()}


@dataclass(frozen=True)
class Coverage:
    exceeded: float
    """The proportion of validations, or for ± ci95 the proportion of fresh LRs."""
    width: float
    """The median upper limit, or half-width, over the true value."""


def coverage(
    voices: Voices, layout: Layout, speakers: int, validations: int, seed: int = 1
) -> dict[str, Coverage]:
    world = population(voices, layout)
    rng = np.random.default_rng([seed, speakers, VOICES.index(voices), LAYOUTS.index(layout)])
    found: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for _ in range(validations):
        metrics, calibration = validation(rng, voices, layout, speakers)
        true = truths(world, metrics, calibration)
        for name, (_, high) in metrics.intervals.items():
            found[name].append((true[name] > high + 1e-9, high / true[name]))
        for name, share in (("ci95", 1 / speakers), ("ci95_same", 1)):
            if reach := getattr(metrics, name):
                scores = np.array([-reach, reach]) * np.log(10) / abs(calibration.weights[0])
                same, different = (np.searchsorted(d, scores) / len(d) for d in world.deviations)
                below, up_to = share * same + (1 - share) * different
                found[f"LR below −{name}"].append((below, reach / true[name]))
                found[f"LR above +{name}"].append((1 - up_to, reach / true[name]))
    columns = {name: np.array(rows).T for name, rows in found.items()}
    return {name: Coverage(c[0].mean(), float(np.median(c[1]))) for name, c in columns.items()}


def main(validations: int) -> None:
    designs = list(itertools.product(VOICES, LAYOUTS, SPEAKERS))
    results = [coverage(*d, validations if d[2] < 60 else validations // 2) for d in designs]
    print(f"{len(designs)} designs, {validations} validations each, and half that at 60 speakers")
    print(f"{'':22} exceeded, and limit over truth, at {SPEAKERS} speakers; the worst design")
    for name in dict.fromkeys(name for result in results for name in result):
        own = {
            d: result[name] for d, result in zip(designs, results, strict=True) if name in result
        }
        sized = ([c for d, c in own.items() if d[2] == speakers] for speakers in SPEAKERS)
        cells = (
            f"{np.mean([c.exceeded for c in each]):5.1%} {np.median([c.width for c in each]):5.2f}"
            for each in sized
        )
        (voices, layout, speakers), worst = max(own.items(), key=lambda item: item[1].exceeded)
        print(f"{name:22}", *cells, f"{worst.exceeded:5.1%}", sep="   ", end=" ")
        print(f"({voices.name}; {layout.name}; {speakers})")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
