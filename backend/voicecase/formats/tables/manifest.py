"""Manifests: a table with one row per recording.

`parse_manifest` reads the rows and touches no other file. `read_manifest` also finds the audio on
this machine, wherever the rows point, so it is only for a manifest of the user's own.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.formats.file_names import LocalFiles
from voicecase.formats.tables.cells import (
    describe,
    doubtful_labels,
    label_key,
    read_dates,
    usual_spellings,
)
from voicecase.formats.tables.manifest_spans import Spans, with_span_columns
from voicecase.formats.tables.reading import Table, read_table

REQUIRED = ("file", "speaker", "session")
EXHIBIT_REQUIRED = ("file", "condition")
RESERVED = (*REQUIRED, "condition", "channel", "annotation", "start", "stop")
"""The columns that are not attributes."""
SEX_COLUMNS = ("sex", "gender")
MAX_BYTES = 64 << 20
MAX_ROWS = 200_000
MAX_LABEL_LENGTH = 200
MAX_VALUE_LENGTH = 1000

_CONDITIONS: dict[str, Literal["questioned", "known"] | None] = {
    "questioned": "questioned",
    "known": "known",
    "both": None,
    "": None,
}
_CHANNELS = {"": None, "left": 1, "right": 2} | {str(number): number for number in range(1, 65)}
_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}


@dataclass(frozen=True)
class Entry:
    """What a row says."""

    row: int
    file: str
    speaker: str
    session: str
    condition: Literal["questioned", "known"] | None
    channel: int | None
    annotation_file: str | None
    span: Segment | None
    """From `start` and `stop`."""
    attributes: dict[str, str]
    """`style`, `date` (ISO) and every other column that is filled in, by `column_name`."""


@dataclass(frozen=True)
class ManifestRow(Entry):
    """A row whose files have been found."""

    path: Path
    annotation: Path | None


@dataclass(frozen=True, order=True)
class Problem:
    row: int
    message: str


def read_manifest(path: Path) -> list[ManifestRow]:
    return _with_files(path, *parse_manifest(read_table(path, REQUIRED, max_bytes=MAX_BYTES)))


def read_exhibit_manifest(path: Path) -> list[ManifestRow]:
    """Each row has a side. Whatever it says of speakers and sessions is never read."""
    table = read_table(path, EXHIBIT_REQUIRED, max_bytes=MAX_BYTES)
    entries, problems = parse_manifest(table, exhibits=True)
    return _with_files(path, entries, problems)


def _with_files(path: Path, entries: Sequence[Entry], problems: list[Problem]) -> list[ManifestRow]:
    files = LocalFiles(path.parent)
    rows = []
    for entry in entries:
        try:
            audio = files.find(entry.file)
            annotation = files.find(entry.annotation_file) if entry.annotation_file else None
        except Refusal as refusal:
            problems.append(Problem(entry.row, str(refusal)))
        else:
            rows.append(ManifestRow(**vars(entry), path=audio, annotation=annotation))
    if problems:
        raise Refusal(summarise(path.name, problems))
    return rows


def summarise(name: str, problems: Sequence[Problem], shown: int = 5) -> str:
    lines = [f"{name}, row {each.row}: {each.message}" for each in sorted(problems)[:shown]]
    if len(problems) > shown:
        lines.append(f"... and {len(problems) - shown} more.")
    return "\n".join(lines)


def parse_manifest(table: Table, *, exhibits: bool = False) -> tuple[list[Entry], list[Problem]]:
    """The rows without a problem, and every problem of the others."""
    table = with_span_columns(table)
    rows = _filled_cells(table)
    if exhibits:
        rows = {row: cells | {"speaker": "-", "session": "-"} for row, cells in rows.items()}
    required = EXHIBIT_REQUIRED if exhibits else REQUIRED
    problems = [*_label_problems(rows), *([] if exhibits else _sex_problems(rows))]
    dates, date_faults = read_dates(cells["date"] for cells in rows.values() if "date" in cells)
    spellings = {
        column: usual_spellings(cells[column] for cells in rows.values() if column in cells)
        for column in table.columns
        if column not in RESERVED
    }
    spellings["date"] = dates
    spans = Spans(rows)
    entries = []
    first_rows: dict[tuple[object, ...], int] = {}
    rivals: dict[int, int] = {}
    for row, cells in rows.items():
        if "speaker" not in cells and "session" not in cells:
            problems.append(Problem(row, _describe_stray(cells)))
            continue
        condition, channel = (label_key(cells.get(c, "")) for c in ("condition", "channel"))
        faults = {column: "" for column in required if column not in cells}
        faults |= {c: fault for c, text in cells.items() if (fault := _text_fault(c, text))}
        if cells.get("date") in date_faults:
            faults["date"] = date_faults[cells["date"]]
        if exhibits and not _CONDITIONS.get(condition):
            faults.setdefault("condition", "is neither questioned nor known. An exhibit is one.")
        elif condition not in _CONDITIONS:
            faults["condition"] = (
                "is neither questioned nor known. Leave it empty for both sides, and give "
                "the column another name if it describes something else."
            )
        if channel not in _CHANNELS:
            faults["channel"] = (
                "is not a channel of the file. Channels count from 1 (left is 1, right is 2). "
                "Give the column another name if it describes something else."
            )
        span = spans.read(cells, faults)
        if not faults:
            use = cells["file"].replace("\\", "/"), _CHANNELS[channel], _CONDITIONS[condition]
            if (first := first_rows.setdefault(use, row)) != row:
                faults["file"] = f"is already listed in row {first}. Remove one of them."
                if any(rows[first][c] != cells[c] for c in ("speaker", "session")):
                    rivals.setdefault(first, row)
        problems += [Problem(row, describe(c, cells.get(c, ""), f)) for c, f in faults.items()]
        if not faults:
            entries.append(
                Entry(
                    row=row,
                    file=cells["file"],
                    speaker=cells["speaker"],
                    session=cells["session"],
                    condition=_CONDITIONS[condition],
                    channel=_CHANNELS[channel],
                    annotation_file=cells.get("annotation"),
                    span=span,
                    attributes={c: spellings[c][t] for c, t in cells.items() if c not in RESERVED},
                )
            )
    for row, rival in rivals.items():
        fault = (
            f"is also listed in row {rival}, under another speaker or session. Keep the right one."
        )
        problems.append(Problem(row, describe("file", rows[row]["file"], fault)))
    faulty = {problem.row for problem in problems}
    return [entry for entry in entries if entry.row not in faulty], sorted(problems)


def _sex_problems(rows: dict[int, dict[str, str]]) -> list[Problem]:
    """One name with two sexes is two people, or a slip that would pair the wrong trials."""
    typed: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for row, cells in rows.items():
        for column in SEX_COLUMNS:
            if column in cells and "speaker" in cells:
                typed[cells["speaker"], column][row] = cells[column]
    return [
        Problem(row, fault)
        for (speaker, column), own in typed.items()
        if (fault := two_sexes(speaker, column, own.values()))
        for row in own
    ]


def two_sexes(speaker: str, column: str, values: Iterable[str]) -> str | None:
    distinct = {label_key(value): value for value in values}
    if len(distinct) < 2:
        return None
    listed = " and ".join(f'"{value[:20]}"' for value in sorted(distinct.values())[:3])
    return (
        f'Speaker "{speaker}" has the {column} {listed}. Use one value or, if these are two '
        "people, two names."
    )


def _filled_cells(table: Table) -> dict[int, dict[str, str]]:
    if long := [column for column in table.columns if len(column) > MAX_LABEL_LENGTH]:
        raise Refusal(f'{table.name}: shorten the column name that begins "{long[0][:40]}".')
    rows = {}
    for row, cells in table.rows:
        rows[row] = {c: text for c, text in zip(table.columns, cells, strict=True) if text}
        if len(rows) > MAX_ROWS:
            raise Refusal(f"{table.name} has more than {MAX_ROWS:,} rows. Split it.")
    if not rows:
        raise Refusal(f"{table.name} has a header but lists no recordings.")
    return rows


def _describe_stray(cells: dict[str, str]) -> str:
    return (
        f'"{next(iter(cells.values()))[:80]}" has neither speaker nor session. '
        "Fill them in, or remove the row if it is a note or a total."
    )


def _text_fault(column: str, text: str) -> str | None:
    is_label = column in ("speaker", "session")
    limit = MAX_LABEL_LENGTH if is_label else MAX_VALUE_LENGTH
    if len(text) > limit:
        return f"is longer than {limit} characters. Shorten it."
    if is_label and text in _SPREADSHEET_ERRORS:
        return "is a spreadsheet's error. Fill in the real value."
    return None


def _label_problems(rows: dict[int, dict[str, str]]) -> list[Problem]:
    """Two spellings would make two speakers of one person, or two sessions of one sitting."""
    groups: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for row, cells in rows.items():
        if speaker := cells.get("speaker"):
            groups["speaker", ""][row] = speaker
            if session := cells.get("session"):
                groups["session", speaker][row] = session
    problems = []
    for (column, _), labels in groups.items():
        faults = doubtful_labels(labels.values())
        problems += [
            Problem(row, describe(column, text, faults[text]))
            for row, text in labels.items()
            if text in faults
        ]
    return problems
