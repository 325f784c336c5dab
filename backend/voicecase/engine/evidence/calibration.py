"""Calibration and fusion by regularised logistic regression."""

from voicecase.engine.settings import Frozen


class Calibration(Frozen):
    """ln LR = weights · scores + offset."""

    weights: tuple[float, ...]
    offset: float
    kappa: float
    balanced: bool
