"""The sheets of an xlsx workbook, as the text that their cells show."""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any
from xml.parsers import expat

from voicecase.engine.errors import Refusal

MAX_COLUMNS = 200
MAX_ROWS = 1_048_576
MAX_SHEETS = 100
MAX_UNPACKED_BYTES = 256 << 20

_MOST_HELD, _MOST_STREAMED = 600_000, 3_000_000  # XML elements
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')


def read_sheets(data: bytes, name: str) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """Each visible sheet's numbered rows, by the sheet's title."""
    from openpyxl.reader.excel import ExcelReader

    with _refusing_damage(name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(
                    f"{name} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. "
                    "Save the one sheet that is needed as CSV UTF-8."
                )
            for member in archive.infolist():
                with archive.open(member) as part, suppress(expat.ExpatError):  # such as a picture
                    _require_moderate(part, member.filename, name)
        reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        reader.read()
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        sheets = [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
    if len(sheets) > MAX_SHEETS:
        raise Refusal(f"{name} has more than {MAX_SHEETS} sheets. Save the one that is needed.")
    return {sheet.title: _rows(sheet, reader.archive, parts[sheet.title], name) for sheet in sheets}


def _require_moderate(part: IO[bytes], path: str, name: str) -> None:
    """openpyxl streams rows and shared texts, and holds each of them, and all else, as a tree."""
    streamed = "row" if "worksheets/" in path else "si" if "sharedstrings" in path.lower() else None
    held = before = count = 0

    def start(tag: str, _: object) -> None:
        nonlocal held, before, count
        if tag.rpartition(":")[2] == streamed:
            before, count = held, count + 1
        held += 1
        if held > _MOST_HELD or count > _MOST_STREAMED:
            raise Refusal(
                f"{name} has far more cells in one row, or formats, than a table needs. "
                "Save the one sheet that is needed as CSV UTF-8."
            )

    def end(tag: str) -> None:
        nonlocal held
        if tag.rpartition(":")[2] == streamed:
            held = before

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.ParseFile(part)


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise Refusal(
            f"{name} is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV UTF-8."
        ) from error


def _rows(
    sheet: Any, archive: zipfile.ZipFile, part: str, name: str
) -> Iterator[tuple[int, list[str]]]:
    with _refusing_damage(name):
        sheet.reset_dimensions()  # some programs state too small a range, which would drop rows
        merges = _merged_downwards(archive.read(part))
        carried: dict[int, tuple[int, str]] = {}
        for number, cells in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS), start=1):
            if number > MAX_ROWS:
                raise Refusal(f"{name} has more rows than an xlsx sheet can hold.")
            texts = ["" if cell.value is None else _shown(cell) for cell in cells]
            for place, last_row in merges.get(number, ()):
                carried[place] = last_row, texts[place]
            if any(texts):
                for place, (last_row, text) in carried.items():
                    texts[place] = text if number <= last_row else texts[place]
            while texts and not texts[-1]:
                texts.pop()
            yield number, texts


def _merged_downwards(sheet_xml: bytes) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each merged cell: its value holds for them all.

    openpyxl reports these only when it loads every cell into memory.
    """
    from openpyxl.utils import range_boundaries

    merges = defaultdict(list)
    for reference in _MERGED.findall(sheet_xml):
        column, first_row, _, last_row = range_boundaries(reference.decode())
        if column <= MAX_COLUMNS:
            merges[first_row].append((column - 1, last_row))
    return merges


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and abs(value) < 1e15 and value == int(value):
        # The format 000 is how a spreadsheet keeps the zeros of 007.
        zeros = re.fullmatch("0{1,20}", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return str(value)
