"""How scores are to be calibrated."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from pydantic import Field

from voicecase.engine.settings import Frozen

Method: TypeAlias = Literal["logistic", "bi-gaussianized"]


class CalibrationSettings(Frozen):
    """Both methods start with a logistic regression, which `kappa` and `balanced` regularise."""

    method: Method = "logistic"
    kappa: float = Field(1.0, gt=0)
    balanced: bool = True


def for_fusion(settings: Iterable[CalibrationSettings]) -> CalibrationSettings:
    """The most cautious regularisation among some systems', bi-Gaussianized if any of them is."""
    every = list(settings)
    cautious = max(every, key=lambda each: (each.kappa, each.balanced))
    mapped = any(each.method == "bi-gaussianized" for each in every)
    return cautious.model_copy(update={"method": "bi-gaussianized"}) if mapped else cautious
