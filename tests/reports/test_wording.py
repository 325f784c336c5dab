from hypothesis import given
from hypothesis import strategies as st

from tests.reports.samples import ARABIC, POLISH
from voicecase.reports.wording import clock, isolated, listed, number, percent


@given(st.floats(0, 86_400))
def test_a_time_reads_back_within_a_hundredth(seconds):
    minutes, rest = clock(seconds).split(":")
    assert float(rest) < 60
    assert abs(60 * int(minutes) + float(rest) - seconds) < 0.0051


def test_a_rare_error_is_never_written_as_none():
    assert [percent(rate) for rate in (0, 0.0001, 0.1234)] == ["0.0%", "under 0.1%", "12.3%"]


def test_zero_has_no_sign():
    assert (number(-0.001), number(-1.256)) == ("0.00", "−1.26")


def test_only_right_to_left_names_are_fenced():
    assert listed(map(isolated, ("A", POLISH, ARABIC))) == f"A, {POLISH} and \u2066{ARABIC}\u2069"
