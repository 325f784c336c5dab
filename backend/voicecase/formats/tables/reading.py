"""Tables as people save them (CSV, TSV, xlsx), and CSV that is safe to open in a spreadsheet.

The header is the first row that names every required column. That finds the separator as well,
and passes over titles. Every cell comes back as text, so that 007 stays 007.
"""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from voicecase.engine.errors import Refusal
from voicecase.formats.tables.workbook import MAX_COLUMNS, read_sheets

MAX_BYTES = 1 << 30
MAX_ROW_LENGTH = 1_000_000
ROWS_ABOVE_HEADER = 50
SEPARATORS = ",;\t|"

Row: TypeAlias = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_INVISIBLE = "\0\u200b\u200e\u200f\u2060\ufeff"


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    rows: Iterator[Row]
    """The rows that hold anything, each with one cell per column. They can be read once."""


def column_name(text: str) -> str:
    """The one spelling of a column's name: "Log10 LR" is log10_lr."""
    words = re.split(r"[\s_\-()\[\]]+", unicodedata.normalize("NFKC", clean(text)).lower())
    return "_".join(filter(None, words))


def clean(text: str) -> str:
    """Text without what cannot be seen: space around it, and the way its accents are stored."""
    if text.isascii() and "\0" not in text:
        return text.strip()
    return unicodedata.normalize("NFC", text.replace("\0", "").strip().strip(_INVISIBLE).strip())


def read_table(
    path: Path,
    required: Sequence[str],
    *,
    name: str | None = None,
    max_bytes: int = MAX_BYTES,
    separators: str = SEPARATORS,
) -> Table:
    name = name or path.name
    try:
        if path.stat().st_size > max_bytes:
            raise Refusal(f"{name} is larger than {max_bytes >> 20} MB, the limit for this table.")
        data = path.read_bytes()
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror}.") from error
    return parse_table(data, required, name, separators)


def parse_table(
    data: bytes, required: Sequence[str], name: str, separators: str = SEPARATORS
) -> Table:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(
            f"{name} is an old or password-protected Excel file. Save it as xlsx or CSV UTF-8."
        )
    is_workbook = data.startswith(b"PK\x03\x04")
    if is_workbook:
        readings = read_sheets(data, name)
    else:
        readings = {separator: _split(data, separator, name) for separator in separators}
    headers = {key: _find_header(rows, required) for key, rows in readings.items()}
    complete = [key for key, header in headers.items() if _count(header, required) == len(required)]
    if not complete:
        nearest = max(headers.values(), key=lambda h: (_count(h, required), len(h)), default=[])
        raise Refusal(_describe_missing(nearest, required, name))
    if is_workbook and len(complete) > 1:
        raise Refusal(
            f"{name} has such a table on several sheets ({', '.join(complete)}). "
            "Put all the rows on one sheet, or save the sheet you mean as a file of its own."
        )
    columns = _name_columns(headers[complete[0]], name)
    return Table(name, columns, _body(readings[complete[0]], columns, name))


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """UTF-8 CSV. Text that a spreadsheet would run gets an apostrophe, which reading takes off."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_guard, columns))
    writer.writerows(map(_guard, row) for row in rows)
    text = out.getvalue()
    # Excel needs a byte-order mark to show anything but ASCII, and some scripts trip over one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _guard(value: str | float | None) -> str | float | None:
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def _cell(text: str) -> str:
    text = clean(text)
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


class _BrokenQuotes(Refusal):
    pass


def _split(data: bytes, separator: str, name: str) -> Iterator[Row]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", newline="")
    number = length = 0

    def lines() -> Iterator[str]:
        nonlocal length
        while line := text.readline(MAX_ROW_LENGTH + 1):
            if (length := length + len(line)) > MAX_ROW_LENGTH:
                raise Refusal(
                    f"{name}, row {number + 1}: a row may hold {MAX_ROW_LENGTH:,} characters."
                )
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, start=1):
            length = 0
            yield number, cells
    except UnicodeDecodeError as error:
        raise Refusal(f'{name} is not UTF-8 text. Save it as "CSV UTF-8" or as xlsx.') from error
    except csv.Error as error:
        raise _BrokenQuotes(
            f"{name}, row {number + 1}: a quotation mark is not closed, or has text after it. "
            "Remove it, or save the table from a spreadsheet."
        ) from error


def _count(header: Sequence[str], required: Sequence[str]) -> int:
    return len(set(header) & set(required))


def _find_header(rows: Iterator[Row], required: Sequence[str]) -> list[str]:
    """Read up to and including the header. Without one, return the row most like it."""
    best: list[str] = []
    try:
        for _, cells in islice(rows, ROWS_ABOVE_HEADER + 1):
            names = [column_name(_cell(cell)) for cell in cells[: MAX_COLUMNS + 1]]
            if any(names) and (not best or _count(names, required) > _count(best, required)):
                best = names
            if _count(best, required) == len(required):
                break
    except _BrokenQuotes:
        pass  # quotes look broken under every separator but the right one
    return best


def _describe_missing(header: Sequence[str], required: Sequence[str], name: str) -> str:
    needs = f"It needs a header row with the columns {', '.join(required)}."
    if not header:
        return f"{name} holds no table. {needs}"
    missing = " or ".join(f'"{column}"' for column in required if column not in header)
    found = ", ".join(column[:40] for column in header[:12] if column)
    return f"{name} has no column {missing} (it has: {found}). {needs}"


def _name_columns(header: list[str], name: str) -> tuple[str, ...]:
    while not header[-1]:
        header = header[:-1]
    if len(header) >= MAX_COLUMNS:
        raise Refusal(
            f"{name} has {MAX_COLUMNS} columns or more. Remove those that are not needed."
        )
    columns = tuple(column or f"column_{place}" for place, column in enumerate(header, start=1))
    for column, count in Counter(columns).items():
        if count > 1:
            raise Refusal(f'{name} has {count} columns named "{column}". Rename or remove one.')
    return columns


def _body(rows: Iterator[Row], columns: tuple[str, ...], name: str) -> Iterator[Row]:
    width = len(columns)
    for number, raw in rows:
        cells = [_cell(cell) for cell in raw]
        if len(cells) != width:
            if extra := next(filter(None, cells[width:]), None):
                raise Refusal(
                    f'{name}, row {number}: "{extra[:40]}" stands beyond the last column, '
                    f'"{columns[-1]}". Give its column a name or, if a value contains the '
                    "separator (such as a decimal comma), put that value in quotation marks."
                )
            cells = cells[:width] + [""] * (width - len(cells))
        # Tables that were joined end to end repeat their header.
        is_header = cells[0].lower() == columns[0] and tuple(map(column_name, cells)) == columns
        if any(cells) and not is_header:
            yield number, cells
