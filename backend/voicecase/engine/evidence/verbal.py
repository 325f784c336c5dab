"""An LR in words. The default scale follows the example in ENFSI's 2015 guideline."""

import math
from typing import Self

from pydantic import Field, model_validator

from voicecase.engine.settings import Frozen


class Band(Frozen):
    """The words for ratios from one value up to the next band."""

    from_lr: float = Field(gt=1)
    words: str = Field(min_length=1, max_length=60)


_ENFSI = {
    2: "weak",
    10: "moderate",
    100: "moderately strong",
    1_000: "strong",
    10_000: "very strong",
    1_000_000: "extremely strong",
}


class VerbalScale(Frozen):
    """A laboratory's words for the strength of evidence."""

    bands: tuple[Band, ...] = Field(
        tuple(Band(from_lr=edge, words=words) for edge, words in _ENFSI.items()),
        min_length=1,
        max_length=20,
    )

    @model_validator(mode="after")
    def _rising(self) -> Self:
        edges = [band.from_lr for band in self.bands]
        if edges != sorted(set(edges)):
            raise ValueError("each band must start at a higher LR than the one before")
        return self

    def strength(self, log10_lr: float) -> str:
        """The words of the capped LR's band, if it reaches any. On an edge it takes the weaker."""
        least = min(_rounded(10 ** _as_shown(log10_lr)), 10 ** abs(log10_lr))
        return next((band.words for band in reversed(self.bands) if least > band.from_lr), "")

    def equivalent(self, log10_lr: float) -> str:
        """That in a sentence."""
        if not (words := self.strength(log10_lr)):
            return "The evidence supports neither proposition."
        proposition = "same-speaker" if log10_lr > 0 else "different-speaker"
        return f"This is {words} support for the {proposition} proposition."


def format_lr(log10_lr: float) -> str:
    """The LR to two significant figures: `1,300`, `4.0`, `0.021`."""
    exponent = int(log10_lr // 1)
    mantissa = round(10 ** (log10_lr - exponent), 1)
    if mantissa == 10:
        mantissa, exponent = 1.0, exponent + 1
    if not -6 <= exponent <= 9:
        return f"{mantissa} × 10^{exponent}"
    return f"{mantissa * 10.0**exponent:,.{max(0, 1 - exponent)}f}"


def statement(log10_lr: float, *, suspect: bool = True) -> str:
    """The LR as a sentence about the probability of the evidence."""
    times = format_lr(_as_shown(log10_lr))
    both = "the questioned and known recordings" if suspect else "the questioned recordings"
    one, two = "one speaker", "two different speakers from the relevant population"
    first, second = (two, one) if log10_lr < 0 and times != "1.0" else (one, two)
    how = "as probable" if times == "1.0" else f"{times} times as probable"
    return f"The evidence is {how} if {both} are of {first} as if they are of {second}."


def _rounded(lr: float) -> float:
    return float(f"{lr:.2g}")


def _as_shown(log10_lr: float) -> float:
    """The size of the log of the ratio as it is printed, so that 0.10 is explained as 10 times."""
    exponent = log10_lr // 1
    return abs(exponent + math.log10(round(10 ** (log10_lr - exponent), 1)))
