"""Audacity label files: a start, an end and an optional label on each line."""

import csv
import re
from collections.abc import Iterable

from voicecase.engine.audio.segments import Segment
from voicecase.formats.annotations.time_table import TIER
from voicecase.formats.annotations.times import Malformed, Tiers, seconds, segment, time_text

_TWO_TIMES = re.compile(r'\s*"?[-+]?[.,]?\d[\d.,:eEs+-]*"? *[\s;,] *"?[-+.\d]')
_ONE_TIME = re.compile(
    r'(?:[^\t;]*[\t;])? *"?\d[\d.,]*"? *[\t;]'
    r'|[^\t;]*[\t;] *"?\d[\d.,]*"? *$'
    r'|(?:[^\s,]*[ ,]+)?"?\d+\.\d+"?[ ,]'
)
_ROW_NUMBER = re.compile(r'"?([0-9]{1,9})"?(?: *[\t;]| |,(?![0-9]+[\t; ]))')


def is_label_line(line: str) -> bool:
    """One time is enough: a first label with a mistyped time must not pass for a title."""
    return bool(_TWO_TIMES.match(line[:200]) or _ONE_TIME.match(line[:200]))


def parse_audacity(lines: list[str]) -> Tiers:
    """One tier. Lines above the first label are a title. Point labels have no extent."""
    first = next(index for index, line in enumerate(lines) if is_label_line(line))
    rows = {
        f"line {number}": line.strip(" ")
        for number, line in enumerate(lines[first:], first + 1)
        # A line that starts with a backslash gives the frequency range of the label above it.
        if line.strip(' \t;,"') and not line.lstrip(' "').startswith("\\")
    }
    segments = (_label(line, place) for place, line in _unnumbered(rows).items())
    return Tiers({TIER: tuple(sorted(each for each in segments if each.duration_s > 0))})


def _label(line: str, place: str) -> Segment:
    start, end, label = _fields(line, place)
    return segment(seconds(start, place), seconds(end, place), label, place)


def _unnumbered(rows: dict[str, str]) -> dict[str, str]:
    """Without a first column of row numbers, where two times follow it in every row."""
    numbers, rests = [], {}
    for place, line in rows.items():
        if not (found := _ROW_NUMBER.match(line)):
            return rows
        numbers.append(int(found[1]))
        rests[place] = line[found.end() :].lstrip(" ")
        try:
            _label(rests[place], place)
        except Malformed:
            return rows
    lone = len(rests) == 1 and not any(re.match(r"\S*[.:]", rest) for rest in rests.values())
    if lone or numbers[0] > 1 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        raise Malformed(
            "its rows start with three numbers, so it is unclear which are the times. Add a "
            "header that names the columns start and end."
        )
    return rests


def _fields(line: str, place: str) -> tuple[str, str, str]:
    # The separator is whatever follows the first time. A comma may also be inside that time.
    found = re.match(
        r'"?[^\t;"]{0,40}"? *(\t)|"?[^\s;"]*"? *(;)|"?[^\s;"]*[0-9]"?( ) *"?[-+.0-9]', line
    )
    separator = (found[1] or found[2] or found[3]) if found else ","
    if separator == "," and re.match(r"[0-9]+,[0-9]+,[0-9]+,[0-9]", line):
        raise Malformed(f"{place}: commas stand both in and between the times. Use tabs between.")
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = []
    if len(cells) < 2:
        raise Malformed(f"{place}: a label needs a start time and an end time.")
    if separator == "\t" and not line.startswith('"'):
        cells = line.split("\t")
    return cells[0].strip(), cells[1].strip(), separator.join(cells[2:]).strip(separator)


def write_audacity(segments: Iterable[Segment]) -> str:
    return "".join(
        f"{time_text(start_s)}\t{time_text(end_s)}\t{' '.join(label.splitlines())}\n"
        for start_s, end_s, label in sorted(segments)
    )
