"""The textbook i-vector PLDA system, with the settings of the speaking-style thesis (§3.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.errors import Refusal
from voicecase.engine.features.cepstra import Cepstra
from voicecase.engine.features.normalisation import unpacked
from voicecase.engine.models.gmm import Gmm, sample_frames, train_gmm
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.models.plda import Plda, require_repeated_speakers, train_plda
from voicecase.engine.models.projection import lda, length_normalised, whitening
from voicecase.engine.models.total_variability import Statistics, TotalVariability
from voicecase.engine.run import Run
from voicecase.engine.systems.base import TrainingSet
from voicecase.engine.systems.cepstral import CepstralSystem

_CHECKPOINT = 5  # iterations of T between stored results, from which longer runs go on


@dataclass(frozen=True)
class ThesisModel(Parameters):
    """The UBM, T, the centring, LDA and whitening of i-vectors, and PLDA."""

    ubm: Gmm
    matrix: Floats
    centre: Floats
    projection: Floats
    plda: Plda


class Thesis(CepstralSystem[ThesisModel]):
    """One UBM, one total-variability model, LDA and PLDA, at fixed sizes."""

    name = "thesis"
    model_type = ThesisModel
    description = (
        "A textbook i-vector PLDA system with fixed sizes and a random start. It needs a large "
        "training population, and is meant for reproducing published work."
    )

    cepstra: Cepstra = Cepstra(zero_padding=False)
    gaussians: int = Field(512, ge=1, le=2048)
    ubm_iterations: int = Field(10, ge=1, le=100)
    ubm_frames: int = Field(150_000, ge=1000, le=10_000_000)
    pruning: float = Field(0.01, ge=0, lt=1, description="Of a frame's highest posterior.")
    rank: int = Field(200, ge=2, le=600)
    rank_iterations: int = Field(5, ge=1, le=200)
    lda_dimensions: int = Field(100, ge=2)
    length_normalisation: bool = True
    plda_iterations: int = Field(10, ge=1, le=200)
    calibration: CalibrationSettings = CalibrationSettings(kappa=0.001, balanced=False)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.lda_dimensions > self.rank:
            raise ValueError("lda_dimensions cannot be more than rank")
        return self

    def train(self, training: TrainingSet, run: Run) -> ThesisModel:
        self._require_enough(training)
        ubm_key = (self.gaussians, self.ubm_iterations, self.ubm_frames, self.pruning)
        matrix_key = (ubm_key, self.rank, run.seed)

        def fit_ubm() -> Arrays:
            frames = sample_frames(training.measurements, self.ubm_frames, run)
            return train_gmm(
                frames, self.gaussians, self.ubm_iterations, run, self.pruning
            ).arrays()

        def fit_extractor() -> Arrays:
            statistics = self._statistics(
                ubm, training.measurements, run, "Aligning training speech"
            )
            model = self._fit_matrix(ubm, statistics, self.rank_iterations, matrix_key, run)
            return {"matrix": model.matrix, "ivectors": model.ivectors(statistics, run)}

        ubm = Gmm.of(run.remember(("ubm", ubm_key), fit_ubm))
        extractor = run.remember(("extractor", matrix_key, self.rank_iterations), fit_extractor)
        ivectors = extractor["ivectors"].astype(float)
        directions = lda(ivectors, training.speakers, self.lda_dimensions)
        centre, projection = ivectors.mean(axis=0), directions @ whitening(ivectors @ directions)
        projected = self._projected(ivectors, centre, projection)
        plda = train_plda(projected, training.speakers, self.plda_iterations)
        return ThesisModel(ubm, extractor["matrix"], centre, projection, plda)

    def extractor(self, model: ThesisModel) -> Arrays:
        return {**model.ubm.arrays(), "matrix": model.matrix, "pruning": np.array(self.pruning)}

    def represent(
        self, model: ThesisModel, measurements: Sequence[Arrays], run: Run
    ) -> list[Arrays]:
        statistics = self._statistics(model.ubm, measurements, run, "Aligning test speech")
        return [{"vector": w} for w in TotalVariability(model.matrix).ivectors(statistics, run)]

    def score(
        self, model: ThesisModel, questioned: Sequence[Arrays], known: Sequence[Arrays], run: Run
    ) -> Floats:
        sides = (np.array([each["vector"] for each in side]) for side in (questioned, known))
        return model.plda.scores(
            *(self._projected(side, model.centre, model.projection) for side in sides)
        )

    def strangeness(self, model: ThesisModel, recordings: Sequence[Arrays], side: int) -> Floats:
        vectors = np.array([each["vector"] for each in recordings])
        return model.plda.strangeness(self._projected(vectors, model.centre, model.projection))

    def _fit_matrix(
        self, ubm: Gmm, statistics: Statistics, iterations: int, key: object, run: Run
    ) -> TotalVariability:
        def fit() -> Arrays:
            earlier = (iterations - 1) // _CHECKPOINT * _CHECKPOINT
            if earlier:
                model = self._fit_matrix(ubm, statistics, earlier, key, run)
            else:
                model = TotalVariability.random(ubm, self.rank, np.random.default_rng(run.seed))
            for done in range(earlier, iterations):
                model = model.em_step(statistics, run)
                run.progress("Training total variability", done + 1, self.rank_iterations)
            return {"matrix": model.matrix}

        return TotalVariability(run.remember(("matrix", key, iterations), fit)["matrix"])

    def _projected(self, ivectors: Floats, centre: Floats, projection: Floats) -> Floats:
        vectors = (ivectors - centre) @ projection
        return length_normalised(vectors) if self.length_normalisation else vectors

    def _require_enough(self, training: TrainingSet) -> None:
        require_repeated_speakers(training.speakers, training.sessions)
        recordings, speakers = len(training.speakers), len(set(training.speakers))
        way_out = "add training data, or use the ivector system, which sizes itself"
        if self.rank >= recordings:
            raise Refusal(
                f"A total-variability rank of {self.rank} needs more than {self.rank} training "
                f"recordings, and there are {recordings}. Lower `rank`, {way_out}."
            )
        if self.lda_dimensions > (most := min(speakers - 1, recordings - speakers)):
            raise Refusal(
                f"{recordings} training recordings of {speakers} speakers allow LDA to {most} "
                f"dimensions at most, not {self.lda_dimensions}. Lower `lda_dimensions`, {way_out}."
            )

    def _statistics(
        self, ubm: Gmm, measurements: Sequence[Arrays], run: Run, stage: str
    ) -> Statistics:
        def moments(number: int) -> Floats:
            return ubm.moments(unpacked(measurements[number]["frames"]), 1, self.pruning)

        def collect() -> Arrays:
            aligned = list(run.map(moments, range(len(measurements)), stage))
            means = [ubm.means.astype(np.float32)] * len(aligned)
            return vars(Statistics.of(aligned, means, ubm.variances))

        return Statistics(**run.remember((ubm.means.tobytes(), self.pruning), collect))


SYSTEM = Thesis
