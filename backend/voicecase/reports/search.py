"""What it means to have searched many pairs."""

import math
from collections.abc import Sequence

from voicecase.engine.evidence.verbal import format_lr
from voicecase.reports.wording import counted


def expected_in_words(expected: float) -> str:
    """To two figures, and never rounded down to nothing."""
    return "under 0.01" if expected < 0.01 else f"{float(f'{expected:.2g}'):,g}"


def search_in_words(ratios: Sequence[tuple[float, float | None]]) -> str:
    """From each log10 LR, with how many as high are expected. Empty for fewer than two."""
    if len(ratios) < 2:
        return ""
    words = (
        f"This analysis gave {len(ratios):,} likelihood ratios. The more pairs are compared, the "
        "more probable it is that two different people give a high one by chance."
    )
    highest, expected = max(ratios, key=lambda each: each[0])
    if expected is None:
        return words
    count = sum(math.isclose(log10_lr, highest) for log10_lr, _ in ratios)
    return (
        f"{words} The highest here is {format_lr(highest)}, reached by {counted(count, 'pair')}. "
        "If every pair were of different speakers, the validations expect the number of ratios "
        f"that high to be {expected_in_words(expected)}."
    )
