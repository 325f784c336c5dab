import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.formats.tables.cells import (
    doubtful_labels,
    read_dates,
    read_numbers,
    usual_spellings,
)

SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d-%b-%Y"]
DATES = st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1))


@given(DATES, st.sampled_from(SPELLINGS), st.sampled_from(["", " 00:00:00", "T14:30:00Z"]))
def test_unambiguous_dates_are_read(date, spelling, time):
    text = date.strftime(spelling) + time
    assert read_dates([text]) == ({text: date.isoformat()}, {})


@given(st.lists(DATES, max_size=4), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"]))
def test_a_date_is_right_or_refused_but_never_guessed(dates, spelling):
    meant = {date.strftime(spelling): date.isoformat() for date in dates}
    read, faults = read_dates(meant)
    assert read.items() <= meant.items()
    assert read.keys() | faults.keys() == meant.keys()
    if any(date.day > 12 for date in dates):
        assert not faults


def test_an_ambiguous_date_is_told_both_ways_out():
    for column in (["01/02/2024"], ["01/02/2024", "31/01/2024", "01/31/2024"]):
        assert "2024-02-01 or 2024-01-02" in read_dates(column)[1]["01/02/2024"]


@pytest.mark.parametrize("text", ["45261", "2024", "2024-02-30", "1/2/24", "spring", "13/13/2024"])
def test_what_is_no_full_date_is_a_fault(text):
    assert text in read_dates([text])[1]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False)), st.sampled_from(".,"))
def test_numbers_read_back_with_either_decimal_mark(numbers, mark):
    meant = {repr(number).replace(".", mark): number for number in [*numbers, 0.5]}
    assert read_numbers(meant) == (meant, {})


@pytest.mark.parametrize("column", [["1,234"], ["1,234", "0.5"], ["1.234", "0,5"]])
def test_a_mark_that_may_separate_thousands_is_not_guessed(column):
    assert "1.234 or 1234" in read_numbers(column)[1][column[0]]


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1_0", "n/a", "1,234.5", "(0.5)"])
def test_what_is_no_finite_number_is_a_fault(text):
    assert text in read_numbers([text])[1]


def test_labels_that_differ_only_by_a_slip_are_doubted():
    assert doubtful_labels(["Anna", "Anna", "anna", "12", "12.0", "007", "7"]).keys() == {
        "anna",
        "12.0",
    }


@given(st.permutations(["f", "F", "F", "m", "M"]))
def test_the_usual_spelling_does_not_depend_on_order(texts):
    assert usual_spellings(texts) == {"f": "F", "F": "F", "m": "M", "M": "M"}
