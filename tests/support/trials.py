"""Seeded trials with a known amount of information."""

import numpy as np

from voicecase.engine.validation.trials import SpeakerPairs, Trials


def random_scores(seed, speakers=12, recordings=1, systems=1, separation=2.5):
    """Every speaker against every speaker, `recordings`² times."""
    generator = np.random.default_rng(seed)
    names = np.repeat([f"s{n:03}" for n in range(speakers)], recordings)
    pairs = SpeakerPairs(np.repeat(names, len(names)), np.tile(names, len(names)))
    noise = generator.standard_normal((len(pairs.same), systems))
    return noise + separation * pairs.same[:, None], pairs


def random_trials(seed, **shape):
    scores, pairs = random_scores(seed, **shape)
    return Trials(pairs.questioned_speaker, pairs.known_speaker, scores[:, 0] - 1.25)


def trials_of(same, different):
    """Trials with these LRs, each between speakers of its own."""
    names = [f"q{n}" for n in range(len(same) + len(different))]
    others = names[: len(same)] + [f"k{n}" for n in range(len(different))]
    return Trials(np.array(names), np.array(others), np.log10([*same, *different]))
