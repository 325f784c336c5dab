"""The GMM-UBM system of the between-session paper (Enzinger and Morrison, §2.2.1)."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.features.cepstra import Cepstra
from voicecase.engine.features.normalisation import unpacked
from voicecase.engine.models.adaptation import Alignment, adapt, align, mean_log_ratios
from voicecase.engine.models.gmm import Gmm, sample_frames, train_gmm
from voicecase.engine.run import Run
from voicecase.engine.systems.base import TrainingSet
from voicecase.engine.systems.cepstral import CepstralSystem

_FRAMES_PER_GAUSSIAN = 150


class GmmUbm(CepstralSystem[Gmm]):
    """Scores the questioned frames under a mixture adapted to the known ones."""

    name = "gmm-ubm"
    model_type = Gmm
    description = (
        "A Gaussian mixture of the population's cepstra, adapted to the known recording. The score "
        "is how much better the adapted mixture explains the questioned speech."
    )

    cepstra: Cepstra = Cepstra(last=16, deltas=1)
    max_gaussians: int = Field(1024, ge=1, le=2048)
    ubm_iterations: int = Field(4, ge=1, le=100)
    ubm_frames: int = Field(200_000, ge=1000, le=10_000_000)
    relevance: float = Field(16, gt=0, le=1000)
    top_gaussians: int = Field(5, ge=1, le=32, description="How many score each frame.")

    def train(self, training: TrainingSet, run: Run) -> Gmm:
        def fit() -> Arrays:
            frames = sample_frames(training.measurements, self.ubm_frames, run)
            supported = 1 << max(0, (len(frames) // _FRAMES_PER_GAUSSIAN).bit_length() - 1)
            gaussians = min(self.max_gaussians, supported)
            return train_gmm(frames, gaussians, self.ubm_iterations, run).arrays()

        key = "ubm", self.max_gaussians, self.ubm_iterations, self.ubm_frames
        return Gmm.of(run.remember(key, fit))

    def extractor(self, model: Gmm) -> Arrays:
        return {**model.arrays(), "settings": np.array([self.relevance, self.top_gaussians])}

    def represent(self, model: Gmm, measurements: Sequence[Arrays], run: Run) -> list[Arrays]:
        def representation(number: int) -> Arrays:
            stored = measurements[number]["frames"]
            frames = unpacked(stored)
            alignment = align(model, frames, self.top_gaussians)
            speaker = adapt(model, frames, alignment, self.relevance)
            return {"frames": stored, "speaker": speaker, **vars(alignment)}

        return list(run.map(representation, range(len(measurements)), "Adapting speaker models"))

    def score(
        self, model: Gmm, questioned: Sequence[Arrays], known: Sequence[Arrays], run: Run
    ) -> Floats:
        speakers = np.stack([each["speaker"] for each in known], axis=2)

        def row(each: Arrays) -> Floats:
            alignment = Alignment(each["gaussians"], each["posteriors"])
            return mean_log_ratios(unpacked(each["frames"]), alignment, speakers)

        return np.array(list(run.map(row, questioned, "Scoring")))

    def choices(self, model: Gmm) -> dict[str, str]:
        return {"Gaussians": f"{len(model.weights):,}"}


SYSTEM = GmmUbm
