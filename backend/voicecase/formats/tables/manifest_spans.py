"""The part of its file that a manifest's row gives by its times."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from voicecase.engine.audio.segments import Segment
from voicecase.formats.annotations.times import NUMBER, Malformed, seconds, time_columns
from voicecase.formats.tables.cells import read_numbers
from voicecase.formats.tables.reading import Row, Table

_NAMES = {"start": "start", "end": "stop", "duration": "duration"}
_TIME_OF_DAY = re.compile(r"(0?[6-9]|1\d|2[0-3]):[0-5]\d")
_RENAME = "Give the column another name if it describes something else."


def with_span_columns(table: Table) -> Table:
    """With its times in seconds, under the names start and stop or duration."""
    found = time_columns(table.columns)
    if "start" not in found or table.columns[found["start"][0]] == "from":
        return table
    if "end" in found:
        found.pop("duration", None)
    columns = list(table.columns)
    for role, (place, _) in found.items():
        columns[place] = columns[place] if _NAMES[role] in columns else _NAMES[role]

    def in_seconds() -> Iterator[Row]:
        for row, cells in table.rows:
            for place, unit_s in found.values():
                if unit_s != 1 and re.fullmatch(NUMBER, cells[place]):
                    cells[place] = f"{float(cells[place].replace(',', '.')) * unit_s:.6f}"
            yield row, cells

    return replace(table, columns=tuple(columns), rows=in_seconds())


class Spans:
    """One cell can settle how another is meant, so this takes every row first."""

    def __init__(self, rows: Mapping[int, Mapping[str, str]]) -> None:
        times = [cells[c] for cells in rows.values() for c in ("start", "stop") if c in cells]
        self._doubts = read_numbers(text for text in times if re.fullmatch(NUMBER, text))[1]
        if all(map(_TIME_OF_DAY.fullmatch, times)):
            doubt = (
                f"could be a time of day. For a time in the file, add a decimal: 10:05.0. {_RENAME}"
            )
            self._doubts |= dict.fromkeys(times, doubt)

    def read(self, cells: Mapping[str, str], faults: dict[str, str]) -> Segment | None:
        """Adds any faults, by column."""
        if "start" not in cells and "stop" not in cells:
            if all(re.fullmatch(r"\d{1,4}([.,:]\d+)*", cells.get(c, "")) for c in ("from", "to")):
                faults["from"] = (
                    f"could be a time. If it is, name the columns start and stop. {_RENAME}"
                )
            return None
        end = "duration" if "stop" not in cells and "duration" in cells else "stop"
        times = []
        for column, other in (("start", end), (end, "start")):
            if column not in cells:
                faults[other] = f"has no {column} beside it. Add one. {_RENAME}"
                return None
            try:
                times.append(seconds(cells[column], column))
            except Malformed:
                faults[column] = f"is not a time in the file, such as 90.5 or 1:30.5. {_RENAME}"
                return None
            if cells[column] in self._doubts:
                faults[column] = self._doubts[cells[column]]
        span = Segment(times[0], times[1] if end == "stop" else round(sum(times), 9))
        if not 0 <= span.start_s < span.end_s:
            faults.setdefault(end, f"does not follow the start, {cells['start']}.")
        return span
