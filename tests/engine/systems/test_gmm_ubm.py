import numpy as np
import pytest

from voicecase.engine.features.normalisation import packed
from voicecase.engine.run import Run
from voicecase.engine.systems.base import TrainingSet
from voicecase.engine.systems.registry import make_system

SOUNDS = np.random.default_rng(0).normal(size=(8, 12))


def recording(speaker, session, frames=500):
    own = SOUNDS + np.random.default_rng(speaker).normal(0, 0.2, SOUNDS.shape)
    rng = np.random.default_rng([speaker, session, 1])
    return {"frames": packed(own[rng.integers(0, 8, frames)] + rng.normal(0, 0.5, (frames, 12)))}


def trained(system, frames=500):
    names = np.arange(10, 20)
    training = TrainingSet([recording(n, 1, frames) for n in names], *[names.astype(str)] * 3)
    return system.train(training, Run())


@pytest.mark.parametrize(("frames", "most", "size"), [(100, 1024, 4), (500, 1024, 32), (500, 6, 6)])
def test_the_background_model_is_sized_from_the_data(frames, most, size):
    system = make_system("gmm-ubm", {"max_gaussians": most})
    assert system.choices(trained(system, frames)) == {"Gaussians": str(size)}


def test_each_speaker_scores_highest_against_their_own_model():
    system = make_system("gmm-ubm")
    model = trained(system)
    sides = [system.represent(model, [recording(n, s) for n in range(5)], Run()) for s in (1, 2)]
    scores = system.score(model, *sides, Run(threads=1))
    assert np.diag(scores).min() > max(0, scores[~np.eye(5, dtype=bool)].max())
    assert (system.score(model, *sides, Run(threads=3)) == scores).all()
