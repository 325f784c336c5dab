"""A quick form of benchmarks/intervals.py, on its hardest voices."""

import pytest

from benchmarks.intervals import LAYOUTS, VOICES, coverage


@pytest.mark.parametrize(
    ("voices", "layout", "speakers"),
    [(VOICES[1], LAYOUTS[3], 20), (VOICES[2], LAYOUTS[0], 12)],
    ids=["good", "poor"],
)
def test_no_interval_is_often_exceeded_or_absurdly_wide(voices, layout, speakers):
    found = coverage(voices, layout, speakers, validations=150)
    assert {name: each.exceeded for name, each in found.items() if each.exceeded > 0.04} == {}
    assert 1 < found["cllr"].width < 3
