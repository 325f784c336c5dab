"""Dates, numbers and labels as people type them.

Each reader takes a whole column, because one cell can settle how another is meant: beside
31/01/2024, 01/02/2024 is the first of February. What stays ambiguous is never guessed.
Readers take the column's distinct texts, and return what they read and what they could not.
"""

import datetime
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeAlias

Faults: TypeAlias = dict[str, str]
"""For each text that cannot be used, the end of a sentence that begins with it."""

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_TIME = re.compile(r"(?:t|,? )\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|utc|[+-]\d\d:?\d\d)?$")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})")
_DAY_NAME = re.compile(r"(?P<d>\d\d?)(?:st|nd|rd|th)?[-. ]*(?P<m>[a-z]{3,9})[-., ]*(?P<y>\d{4})")
_NAME_DAY = re.compile(r"(?P<m>[a-z]{3,9})[-. ]*(?P<d>\d\d?)(?:st|nd|rd|th)?[-, ]+(?P<y>\d{4})")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def read_dates(texts: Iterable[str]) -> tuple[dict[str, str], Faults]:
    """ISO dates."""
    plain = {t: _TIME.sub("", unicodedata.normalize("NFKC", t[:60]).lower()) for t in set(texts)}
    year_last = [match for text in plain.values() if (match := _YEAR_LAST.fullmatch(text))]
    day_first = any(int(match[1]) > 12 for match in year_last)
    month_first = any(int(match[3]) > 12 for match in year_last)
    dates: dict[str, str] = {}
    faults: Faults = {}
    for text, typed in plain.items():
        parts = _unambiguous_parts(typed)
        if match := _YEAR_LAST.fullmatch(typed):
            first, second, year = int(match[1]), int(match[3]), int(match[4])
            is_day_first = (day_first or match[2] == ".") and not month_first
            if first > 12 or first == second or is_day_first:
                parts = year, second, first
            elif second > 12 or (month_first and not day_first):
                parts = year, first, second
            else:
                faults[text] = (
                    "could have the day or the month first. Write it as "
                    f"{year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}."
                )
                continue
        if parts and (date := _iso(*parts)):
            dates[text] = date
        else:
            faults[text] = "is not a full date. Write it as year-month-day, like 2024-01-31."
    return dates, faults


def _unambiguous_parts(text: str) -> tuple[int, int, int] | None:
    if match := _YEAR_FIRST.fullmatch(text):
        return int(match[1]), int(match[2] or match[4]), int(match[3] or match[5])
    if match := _DAY_NAME.fullmatch(text) or _NAME_DAY.fullmatch(text):
        for month, name in enumerate(_MONTHS, start=1):
            if name.startswith(match["m"]):
                return int(match["y"]), month, int(match["d"])
    return None


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat() if year >= 1850 else None
    except ValueError:
        return None


def read_numbers(texts: Iterable[str]) -> tuple[dict[str, float], Faults]:
    """Finite numbers, with a decimal point or a decimal comma."""
    plain = {t: unicodedata.normalize("NFKC", t).replace("−", "-") for t in set(texts)}
    has_decimal_comma = any(
        "," in text and _NUMBER.fullmatch(text) and not _THOUSANDS.fullmatch(text)
        for text in plain.values()
    )
    thousands_mark = "." if has_decimal_comma else ","
    numbers: dict[str, float] = {}
    faults: Faults = {}
    for text, typed in plain.items():
        number = float(typed.replace(",", ".")) if _NUMBER.fullmatch(typed) else math.nan
        if not math.isfinite(number):
            faults[text] = "is not a finite number. Write it like -1.25, or remove the row."
        elif thousands_mark in typed and _THOUSANDS.fullmatch(typed):
            faults[text] = (
                f"could mean {number:g} or {number * 1000:.0f}. "
                "Write the whole column with decimal points, and nothing between thousands."
            )
        else:
            numbers[text] = number
    return numbers, faults


def label_key(text: str) -> str:
    """What two labels share if they differ only as slips of typing do. 007 is still not 7."""
    words = unicodedata.normalize("NFKC", text).casefold().split()
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(words))


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """Each text's most frequent spelling, whatever the order of the texts."""
    counts = Counter(texts)
    groups = defaultdict(list)
    for text in counts:
        groups[label_key(text)].append(text)
    usual = {key: min(group, key=lambda t: (-counts[t], t)) for key, group in groups.items()}
    return {text: usual[key] for key, group in groups.items() for text in group}


def doubtful_labels(texts: Iterable[str]) -> Faults:
    """Names of speakers or sessions that may be another spelling of a name in the same column."""
    return {
        text: f'is also written "{usual}". Use one spelling if they are the same, '
        "and clearly different names if they are not."
        for text, usual in usual_spellings(texts).items()
        if text != usual
    }


def describe(column: str, text: str, fault: str) -> str:
    shown = text if len(text) <= 80 else text[:77] + "..."
    return f'{column} "{shown}" {fault}' if text else f"{column} is empty. Fill it in."
