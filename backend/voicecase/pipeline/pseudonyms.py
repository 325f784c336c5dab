"""A validation as it may leave the laboratory: without the population's speaker and file names.

Numbers follow the recordings' hashes, so even their order says nothing of the names. The
laboratory can find any recording again by its hash.
"""

import re
from functools import cache

from voicecase.formats.tables import parse_table, write_csv
from voicecase.formats.trial_table import COLUMNS
from voicecase.pipeline.results import Exclusion, Input, ValidationResult

JOINER = " + "  # between the recordings that one side of a trial combines


class Numbering(dict[object, str]):
    """Gives whatever it is asked for the next number, so that no name can slip through."""

    def __init__(self, noun: str) -> None:
        self.noun = noun

    def __missing__(self, name: object) -> str:
        return self.setdefault(name, f"{self.noun} {len(self) + 1}")


class Pseudonyms:
    def __init__(self, result: ValidationResult) -> None:
        self._result = result
        self._names = {each.name for each in result.inputs}
        self.speakers, self._recordings = Numbering("Speaker"), Numbering("Recording")
        sessions = Numbering("Session")
        self._inputs = tuple(
            Input(
                name=self._recordings[each.name],
                sha256=each.sha256,
                role=each.role,
                speaker=self.speakers[each.speaker],
                session=sessions[each.speaker, each.session],
            )
            for each in sorted(result.inputs, key=lambda each: (each.role, each.sha256))
        )

    def result(self) -> ValidationResult:
        result, text = self._result, cache(self._text)
        speakers = [
            each.model_copy(update={"speaker": self.speakers[each.speaker]})
            for each in result.evaluation.speakers
        ]
        speakers.sort(key=lambda each: _by_number(each.speaker))
        exclusions = [
            Exclusion(name=text(e.name), reason=text(e.reason)) for e in result.exclusions
        ]
        return result.model_copy(
            update={
                "evaluation": result.evaluation.model_copy(update={"speakers": tuple(speakers)}),
                "exclusions": tuple(sorted(exclusions, key=lambda each: _by_number(each.name))),
                "warnings": tuple(map(text, result.warnings)),
                "inputs": self._inputs,
            }
        )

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

    def _text(self, text: str) -> str:
        if text in self._names:
            return self._recordings[text]
        found = sorted((name for name in self._names if name in text), key=len, reverse=True)
        if not found:
            return text
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, found))})(?!\w)"
        return re.sub(pattern, lambda name: self._recordings[name[0]], text)


def _by_number(pseudonym: str) -> tuple[int, str]:
    return len(pseudonym), pseudonym
