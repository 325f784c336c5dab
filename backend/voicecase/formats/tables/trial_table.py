"""Tables of trials: our own trials.csv, and the output of other tools."""

import sys
from pathlib import Path

import numpy as np

from voicecase.engine.errors import Refusal
from voicecase.engine.validation.trials import MAX_TRIALS, NamedTrials, ScoredTrials, Trials
from voicecase.formats.tables.cells import Faults, describe, doubtful_labels, read_numbers
from voicecase.formats.tables.reading import Table, parse_table, read_table, write_csv

REQUIRED = ("questioned_speaker", "known_speaker", "log10_lr")
COLUMNS = ("questioned", "known", "questioned_speaker", "known_speaker", "score", "log10_lr")
MAX_SPEAKER_LENGTH = 200
MAX_LOG10_LR = 1_000_000

_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}


def read_trials(path: Path, *, name: str | None = None) -> Trials:
    return _trials(read_table(path, REQUIRED, name=name))


def parse_trials(data: bytes, name: str = "trials.csv") -> Trials:
    return _trials(parse_table(data, REQUIRED, name))


def write_trials(trials: ScoredTrials) -> bytes:
    """Every number is written in full, so it reads back exactly."""
    return write_csv(
        COLUMNS, zip(*(getattr(trials, column).tolist() for column in COLUMNS), strict=True)
    )


def _trials(table: Table) -> Trials:
    first, second, third = (table.columns.index(column) for column in REQUIRED)
    named = [table.columns.index(column) for column in COLUMNS[:2] if column in table.columns]
    names: list[list[int]] = [[] for _ in named]
    numbering: dict[str, int] = {}
    rows: list[int] = []
    questioned: list[str] = []
    known: list[str] = []
    values: list[str] = []
    cells: list[str] = []
    for row, cells in table.rows:
        if len(rows) == MAX_TRIALS:
            raise Refusal(f"{table.name} has over {MAX_TRIALS:,} trials, which is the limit.")
        rows.append(row)
        questioned.append(sys.intern(cells[first]))
        known.append(sys.intern(cells[second]))
        values.append(cells[third])
        for column, own in zip(named, names, strict=True):
            own.append(numbering.setdefault(cells[column], len(numbering)))
    if not rows:
        raise Refusal(f"{table.name} has a header but no trials.")
    if summary := next((cell for cell in cells if cell.lower().rstrip(":") in _SUMMARIES), None):
        raise Refusal(f'{table.name}, row {rows[-1]}: "{summary}" is not a trial. Remove the row.')

    speakers = questioned + known
    speaker_faults = doubtful_labels(speakers) | {
        speaker: f"is longer than {MAX_SPEAKER_LENGTH} characters. Shorten it."
        for speaker in set(speakers)
        if not 0 < len(speaker) <= MAX_SPEAKER_LENGTH
    }
    numbers, number_faults = read_numbers(values)
    number_faults |= {
        text: f"is beyond ±{MAX_LOG10_LR:,}. If it stands for infinity, bound the system's LRs."
        for text, number in numbers.items()
        if abs(number) > MAX_LOG10_LR
    }
    _refuse_faults(table, rows, "questioned_speaker", questioned, speaker_faults)
    _refuse_faults(table, rows, "known_speaker", known, speaker_faults)
    _refuse_faults(table, rows, "log10_lr", values, number_faults)
    columns = np.array(questioned), np.array(known), np.array([numbers[v] for v in values])
    if len(names) < 2 or "" in numbering:
        return Trials(*columns)
    # Only which recordings are the same matters, and their names can be long.
    return NamedTrials(*columns, np.array(names[0], "U7"), np.array(names[1], "U7"))


def _refuse_faults(
    table: Table, rows: list[int], column: str, texts: list[str], faults: Faults
) -> None:
    if faults:
        for row, text in zip(rows, texts, strict=True):
            if text in faults:
                raise Refusal(f"{table.name}, row {row}: {describe(column, text, faults[text])}")
