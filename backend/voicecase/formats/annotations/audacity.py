"""Audacity label files: a start, an end and an optional label on each line."""

import csv
import re
from collections.abc import Iterable

from voicecase.engine.audio.segments import Segment
from voicecase.formats.annotations.times import Malformed, Tiers, seconds, segment, time_text

TIER = "labels"
_TWO_TIMES = re.compile(r'\s*"?[-+]?[.,]?\d[\d.,:eEs+-]*"? *[\s;,] *"?[-+.\d]')
_ONE_TIME = re.compile(
    r'(?:[^\t;]*[\t;])? *"?\d[\d.,]*"? *[\t;]'
    r'|[^\t;]*[\t;] *"?\d[\d.,]*"? *$'
    r'|(?:[^\s,]*[ ,]+)?"?\d+\.\d+"?[ ,]'
)


def is_label_line(line: str) -> bool:
    """One time is enough: a first label with a mistyped time must not pass for a title."""
    return bool(_TWO_TIMES.match(line[:200]) or _ONE_TIME.match(line[:200]))


def parse_audacity(lines: list[str]) -> Tiers:
    """One tier. Lines above the first label are a title. Point labels have no extent."""
    first = next(index for index, line in enumerate(lines) if is_label_line(line))
    segments = []
    for number, line in enumerate(lines[first:], first + 1):
        # A line that starts with a backslash gives the frequency range of the label above it.
        if not line.strip(' \t;,"') or line.lstrip(' "').startswith("\\"):
            continue
        place = f"line {number}"
        start, end, label = _fields(line.strip(" "), place)
        each = segment(seconds(start, place), seconds(end, place), label, place)
        if each.duration_s > 0:
            segments.append(each)
    return {TIER: tuple(sorted(segments))}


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
