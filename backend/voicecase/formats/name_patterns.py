"""A manifest made from file names, by a pattern such as {speaker}({session})_{style}.

A pattern describes the end of a path, without its extension. Each {column}, and each * (which is
thrown away), runs up to the first place where the text after it appears. A last * may be missing
together with the text before it, so {speaker}-{session}-* fits both 19-198-0001 and 19-198.
"""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from voicecase.engine.errors import Refusal
from voicecase.formats.tables.manifest import Problem
from voicecase.formats.tables.reading import Row, Table, clean, column_name

PRESETS = {
    "LibriSpeech": "{speaker}-{session}-*",
    "forensic_eval_01": "{speaker}({session})_{style}",
}
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_NOT_AUDIO = {
    *TABLE_SUFFIXES,
    *(
        ".textgrid",
        ".rttm",
        ".lab",
        ".eaf",
        ".txt",
        ".md",
        ".json",
        ".xml",
        ".html",
        ".log",
        ".md5",
    ),
    *(".pdf", ".doc", ".docx", ".xls", ".ods", ".jpg", ".jpeg", ".png", ".zip", ".toml"),
}


@dataclass(frozen=True)
class NamePattern:
    columns: tuple[str, ...]
    expression: re.Pattern[str]
    depth: int

    def read(self, path: str) -> list[str] | None:
        end = "/".join(posixpath.splitext(path)[0].split("/")[-self.depth :])
        match = self.expression.fullmatch(clean(end))
        return [clean(value) for value in match.groups()] if match else None


def may_be_audio(path: str) -> bool:
    """Audio is known by its content, so a name can only rule it out."""
    return posixpath.splitext(path)[1].lower() not in _NOT_AUDIO


def parse_pattern(pattern: str) -> NamePattern:
    typed = re.sub(r"\.(?:[A-Za-z0-9]{2,4}|\*)$", "", clean(pattern).replace("\\", "/").strip("/"))
    pieces = re.split(r"(\{[^{}]*\}|\*)", typed)
    texts, slots = pieces[::2], pieces[1::2]
    columns = tuple(column_name(slot[1:-1]) for slot in slots if slot != "*")
    if re.search("[{}]", "".join(texts)) or not all(columns):
        raise Refusal("In a pattern, each pair of braces holds one name, like {speaker}.")
    if not {"speaker", "session"} <= set(columns):
        raise Refusal("A pattern needs both {speaker} and {session}, like {speaker}_{session}.")
    if len({*columns, "file", "annotation"}) < len(columns) + 2:
        raise Refusal("A pattern uses each name once, and neither {file} nor {annotation}.")
    if not all(texts[1:-1]):
        raise Refusal("A pattern needs some text, such as _ or /, between any two of its parts.")

    steps = []
    for slot, after in zip(slots, texts[1:], strict=True):
        run = f"(?:(?!{re.escape(after)})[^/])" if after else "[^/]"
        steps += [f"{run}*+" if slot == "*" else f"({run}++)", re.escape(after)]
    if slots[-1] == "*" and not texts[-1]:
        steps[-3:] = [f"(?:{''.join(steps[-3:])})?"]
    expression = re.compile(re.escape(texts[0]) + "".join(steps), re.IGNORECASE)
    return NamePattern(columns, expression, typed.count("/") + 1)


def table_from_names(
    paths: Iterable[str], pattern: str
) -> tuple[Table, dict[int, str], list[Problem]]:
    """The manifest, and the files that do not fit it, by row, with their problems.

    A TextGrid with the same name as a recording becomes its annotation.
    """
    parsed = parse_pattern(pattern)
    split = {path: posixpath.splitext(path) for path in sorted(paths)}
    grids = {stem: path for path, (stem, suffix) in split.items() if suffix.lower() == ".textgrid"}
    audio = list(filter(may_be_audio, split))
    rows: list[Row] = []
    misfits: dict[int, str] = {}
    for row, path in enumerate(audio, start=1):
        if values := parsed.read(path):
            rows.append((row, [path, grids.get(split[path][0], ""), *values]))
        else:
            misfits[row] = path
    if not rows:
        example = f', such as "{audio[0]}",' if audio else ""
        raise Refusal(f"No file name{example} fits {pattern}. Change the pattern.")
    problems = [Problem(row, f"The name does not fit {pattern}.") for row in misfits]
    columns = ("file", "annotation", *parsed.columns)
    return Table("The file names", columns, iter(rows)), misfits, problems
