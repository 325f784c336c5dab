"""A validation or study without the names of the population's speakers and files.

Numbers follow the recordings' hashes, so even their order says nothing of the names. The
laboratory can find any recording again by its hash.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from voicecase.formats.tables.reading import parse_table, write_csv
from voicecase.formats.tables.trial_table import COLUMNS
from voicecase.pipeline.results import Input, ValidationResult
from voicecase.pipeline.studies.results import StudyResult

Result = TypeVar("Result", ValidationResult, StudyResult)
JOINER = " + "  # between the recordings that one side of a trial combines


class Numbering(dict[object, str]):
    """Gives whatever it is asked for the next number, so that no name can slip through."""

    def __init__(self, noun: str) -> None:
        self.noun = noun

    def __missing__(self, name: object) -> str:
        return self.setdefault(name, f"{self.noun} {len(self) + 1}")


class Pseudonyms:
    """Numbers in place of the names of some recordings, and of their speakers and sessions."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self._names = {each.name for each in inputs}
        self.speakers, self._recordings = Numbering("Speaker"), Numbering("Recording")
        sessions = Numbering("Session")
        self._inputs = tuple(
            each.model_copy(
                update={
                    "name": self._recordings[each.name],
                    "speaker": self.speakers[each.speaker],
                    "session": sessions[each.speaker, each.session],
                }
            )
            for each in sorted(inputs, key=lambda each: (each.role, each.sha256))
        )

    def result(self, result: Result) -> Result:
        hidden = self._hidden(result.model_dump(exclude={"inputs"}), "", cache(self.text))
        return result.model_validate({**hidden, "inputs": self._inputs})

    def _hidden(self, value: Any, field: str, text: Callable[[str], str]) -> Any:
        """A part of a result, by the name of its field."""
        if field == "lowest_same":
            return {
                key: {self.speakers[s]: v for s, v in own.items()} for key, own in value.items()
            }
        if field in ("exclusions", "doubted"):
            own = ({name: text(words) for name, words in each.items()} for each in value)
            return sorted(own, key=lambda each: _by_number(each["name"]))
        if isinstance(value, dict):
            return {key: self._hidden(each, key, text) for key, each in value.items()}
        if isinstance(value, tuple | list):
            parts = [self._hidden(each, field, text) for each in value]
            named = field == "speakers" and all(isinstance(each, dict) for each in parts)
            return sorted(parts, key=lambda each: _by_number(each["speaker"])) if named else parts
        if field == "speaker":
            return self.speakers[value]
        return text(value) if value and field in ("warnings", "refusal") else value

    def trials(self, trials_csv: bytes) -> bytes:
        @cache
        def recordings(cell: str) -> str:
            names = [cell] if cell in self._names else cell.split(JOINER)
            return JOINER.join(self._recordings[name] for name in names)

        table = parse_table(trials_csv, COLUMNS, "trials.csv")
        rows: list[tuple[str | float, ...]] = [
            (
                *map(recordings, cells[:2]),
                *(self.speakers[speaker] for speaker in cells[2:4]),
                *map(float, cells[4:]),
            )
            for _, cells in table.rows
        ]
        return write_csv(COLUMNS, sorted(rows))

    def text(self, text: str) -> str:
        if text in self._names:
            return self._recordings[text]
        found = sorted((name for name in self._names if name in text), key=len, reverse=True)
        if not found:
            return text
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, found))})(?!\w)"
        return re.sub(pattern, lambda name: self._recordings[name[0]], text)


def _by_number(pseudonym: str) -> tuple[int, str]:
    return len(pseudonym), pseudonym
