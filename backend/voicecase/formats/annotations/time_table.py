"""Tables of times whose header names the columns, as Praat, ELAN, R and spreadsheets save them."""

import csv
import re
from collections.abc import Sequence

from voicecase.engine.audio.segments import Segment
from voicecase.formats.annotations.times import Malformed, Tiers, seconds, segment
from voicecase.formats.tables import column_name

TIER = "labels"
_UNIT = r"(_?time)?(_(s|secs?|seconds|(?P<ms>ms|msec)|ss\.msec|hh:mm:ss\.ms))?"
_COLUMNS = {
    "start": f"(start|begin|onset|from|[tx]min){_UNIT}",
    "end": f"(end|stop|offset|to|[tx]max){_UNIT}",
    "duration": f"(duration|dur|length){_UNIT}",
    "tier": "tier(_name)?",
    "speaker": "speaker(_id)?|spk|participant",
    "label": "label|text|annotation|name",
}


def parse_time_table(lines: Sequence[str], title_lines: int) -> Tiers | None:
    """None if no line near the top is such a header."""
    for number, line in enumerate(lines[:title_lines], 1):
        for separator in "\t;, ":
            names = [column_name(cell) for cell in _cells(line[:2000], separator)]
            columns = {
                role: (place, 1e-3 if found.groupdict().get("ms") else 1)
                for role, pattern in _COLUMNS.items()
                for place, name in reversed(list(enumerate(names)))
                if (found := re.fullmatch(pattern, name))
            }
            is_title = separator == " " and len(columns) < len(names) - 1
            if "start" in columns and columns.keys() & {"end", "duration"} and not is_title:
                return _tiers(lines[number:], number + 1, separator, columns, len(names))
    return None


def _tiers(
    lines: Sequence[str],
    first: int,
    separator: str,
    columns: dict[str, tuple[int, float]],
    width: int,
) -> Tiers:
    rows = [(n, _cells(line, separator)) for n, line in enumerate(lines, first)]
    rows = [(n, cells) for n, cells in rows if any(cells) and not cells[0].startswith("\\")]
    # R writes row numbers, and no name above them.
    could_be = separator != " " or "".join(lines[:1]).startswith('"')
    if could_be and all(len(cells) == width + 1 and cells[0].isdecimal() for _, cells in rows):
        rows = [(n, cells[1:]) for n, cells in rows]
    last = max(place for place, _ in columns.values())
    tiers: dict[str, list[Segment]] = {}
    for number, cells in rows:
        place = f"line {number}"
        if separator == " " and last == width - 1:  # the last may be a label of several words
            cells[last:] = [" ".join(cells[last:])]
        if any(cells[width:]):
            raise Malformed(f"{place}: it has more values than the header has names.")
        cells += [""] * width
        texts = {role: cells[at] for role, (at, _) in columns.items()}
        start_s, other_s = (
            seconds(texts[role], place, columns[role][1])
            for role in ("start", "end" if "end" in columns else "duration")
        )
        end_s = other_s if "end" in columns else round(start_s + other_s, 9)
        each = segment(start_s, end_s, texts.get("speaker") or texts.get("label", ""), place)
        if each.duration_s > 0:
            tiers.setdefault(texts.get("tier") or TIER, []).append(each)
    return Tiers({name: tuple(sorted(own)) for name, own in tiers.items()})


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]
