"""A table of one recording's formant measurements: a row for each time, with F2 and F3."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from voicecase.engine.errors import Refusal
from voicecase.engine.features.formant_table import FormantTable
from voicecase.formats.tables.cells import describe, read_numbers
from voicecase.formats.tables.reading import SEPARATORS, Row, read_table

COLUMNS = ("time_s", "f2_hz", "f3_hz")
MAX_BYTES = 64 << 20

_UNMEASURED = {"", "--undefined--", "na", "n/a", "nan"}
_LOWEST_HZ, _HIGHEST_HZ = 200, 8000


def read_formant_table(path: Path) -> FormantTable:
    """Other columns are passed over, and so are the rows that lack F2 or F3."""
    table = read_table(path, COLUMNS, max_bytes=MAX_BYTES, separators=f"{SEPARATORS} ")
    rows = list(_measured(table.rows, [table.columns.index(column) for column in COLUMNS]))
    if not rows:
        raise Refusal(f"{table.name} has no row with both F2 and F3.")
    columns = [read_numbers(cells[place] for _, cells in rows) for place in range(len(COLUMNS))]
    found: dict[float, tuple[int, float, float]] = {}
    for row, cells in rows:
        where = f"{table.name}, row {row}"
        for column, text, (_, faults) in zip(COLUMNS, cells, columns, strict=True):
            if text in faults:
                raise Refusal(f"{where}: {describe(column, text, faults[text])}")
        time_s, f2_hz, f3_hz = (read[text] for text, (read, _) in zip(cells, columns, strict=True))
        if not _LOWEST_HZ <= f2_hz < f3_hz <= _HIGHEST_HZ:
            raise Refusal(
                f"{where}: F2 is {f2_hz:g} and F3 is {f3_hz:g}. They must be in Hz, from "
                f"{_LOWEST_HZ} to {_HIGHEST_HZ}, with F2 the lower."
            )
        first, *earlier_hz = found.setdefault(time_s, (row, f2_hz, f3_hz))
        if earlier_hz != [f2_hz, f3_hz]:
            raise Refusal(
                f"{where}: row {first} has other formants for {time_s:g} s. A table is for one "
                "recording, and its times count from the start of the file."
            )
    times_s = sorted(found)
    return FormantTable(np.array(times_s), np.array([found[time_s][1:] for time_s in times_s]))


def _measured(rows: Iterator[Row], places: Sequence[int]) -> Iterator[Row]:
    for row, cells in rows:
        wanted = [cells[place] for place in places]
        if not any(text.lower() in _UNMEASURED for text in wanted[1:]):
            yield row, wanted
