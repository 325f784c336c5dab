"""The default system."""

from voicecase.engine.evidence.calibration import Regularisation
from voicecase.engine.systems.thesis import Thesis


class Ivector(Thesis):
    name = "ivector"
    description = "An i-vector PLDA system that takes its sizes from the training data."
    gaussians: int = 32
    ubm_frames: int = 30_000
    rank: int = 18
    lda_dimensions: int = 9
    calibration: Regularisation = Regularisation()


SYSTEM = Ivector
