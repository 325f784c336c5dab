from math import log10

import pytest
from pydantic import ValidationError

from voicecase.engine.evidence.verbal import VerbalScale, format_lr, statement


@pytest.mark.parametrize(
    ("lr", "text"),
    [
        (1, "1.0"),
        (4.04, "4.0"),
        (9.97, "10"),
        (1349, "1,300"),
        (0.0214, "0.021"),
        (3e12, "3.0 × 10^12"),
    ],
)
def test_two_significant_figures(lr, text):
    assert format_lr(log10(lr)) == text


@pytest.mark.parametrize(
    ("lr", "words"),
    [
        (0.5, "neither"),
        (2, "neither"),
        (2.1, "is weak support for the same-speaker"),
        (99.9, "is moderate support"),
        (150, "is moderately strong support"),
        (0.0005, "is strong support for the different-speaker"),
        (2e6, "is extremely strong"),
    ],
)
def test_verbal_equivalents(lr, words):
    assert words in VerbalScale().equivalent(log10(lr))


def test_statements_are_about_the_evidence():
    assert statement(2).startswith("The evidence is 100 times as probable if the questioned")
    assert "100 times as probable if the questioned and known recordings are of two" in statement(
        -2
    )
    assert statement(0).startswith("The evidence is as probable if")


def test_bands_must_rise():
    with pytest.raises(ValidationError, match="higher LR"):
        VerbalScale(bands=[{"from_lr": 10, "words": "a"}, {"from_lr": 2, "words": "b"}])
