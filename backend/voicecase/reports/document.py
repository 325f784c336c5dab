"""One description of a report, for the browser's page, the PDF and the Word file.

Every string is plain text. Nothing in it is ever read as markup.
"""

import re
from collections.abc import Callable, Iterable
from itertools import count
from string import ascii_uppercase
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from voicecase.reports.figures import Figure, Shown

RIGHT_TO_LEFT = re.compile(r"[^\w\u2066]*[\u0590-\u08ff]")
"""Matches a text that runs that way, by its first letter."""
PictureSource: TypeAlias = Callable[[str], bytes]
"""Gives a picture's file, from its SHA-256."""


class Paragraph(Shown):
    kind: Literal["paragraph"] = "paragraph"
    text: str
    tone: Literal["plain", "subheading", "note", "warning"] = "plain"


class Finding(Shown):
    """The result that a reader looks for first."""

    kind: Literal["finding"] = "finding"
    label: str
    value: str
    text: str


class Bullets(Shown):
    kind: Literal["bullets"] = "bullets"
    items: tuple[str, ...]
    numbered: bool = False


class Fact(Shown):
    label: str
    value: str
    code: bool = False
    """A hash or the like, set in fixed width."""


class Facts(Shown):
    kind: Literal["facts"] = "facts"
    rows: tuple[Fact, ...]


class Column(Shown):
    label: str
    numeric: bool = False
    code: bool = False
    share: float = 1
    """Its width, relative to the others'."""


class Table(Shown):
    kind: Literal["table"] = "table"
    columns: tuple[Column, ...]
    rows: tuple[tuple[str, ...], ...]


class Plots(Shown):
    """One figure, or two side by side, each with its title and caption."""

    kind: Literal["plots"] = "plots"
    figures: tuple[Figure, ...] = Field(min_length=1, max_length=2)


class Picture(Shown):
    """A practitioner's own, as a PNG file."""

    kind: Literal["picture"] = "picture"
    sha256: str
    caption: str
    width_px: int
    height_px: int

    @property
    def width_share(self) -> float:
        """Of the text's width: never enlarged past 100 pixels an inch, nor taller than a page."""
        return min(1, self.width_px / 650, 1.15 * self.width_px / self.height_px)


class Signatory(Shown):
    role: str
    name: str
    detail: str = ""


class Signatures(Shown):
    """Each person has a line to sign on."""

    kind: Literal["signatures"] = "signatures"
    people: tuple[Signatory, ...]


Block: TypeAlias = Annotated[
    Paragraph | Finding | Bullets | Facts | Table | Plots | Picture | Signatures,
    Field(discriminator="kind"),
]


class Section(Shown):
    title: str
    blocks: tuple[Block, ...]
    appendix: bool = False
    """Appendices come last, and have letters."""


class Imprint(Shown):
    """What stands on every page."""

    laboratory: str = ""
    address: str = ""
    identifier: str = ""
    draft: bool = False
    synthetic: bool = False


class Document(Shown):
    title: str
    subtitle: str = ""
    imprint: Imprint
    facts: tuple[Fact, ...] = ()
    """Shown under the title."""
    sections: tuple[Section, ...]
    end_mark: str = ""

    def headings(self) -> list[str]:
        """Each section's number or letter, and its title."""
        numbers, letters = count(1), iter(ascii_uppercase)
        return [
            f"Appendix {next(letters)}. {s.title}" if s.appendix else f"{next(numbers)}. {s.title}"
            for s in self.sections
        ]

    def figures(self) -> list[Figure]:
        return [
            figure
            for section in self.sections
            for block in section.blocks
            if isinstance(block, Plots)
            for figure in block.figures
        ]


def section(title: str, *blocks: Block | str | None) -> Section:
    """A section in which a string is a paragraph, and whatever is empty is left out."""
    return Section(
        title=title,
        blocks=tuple(Paragraph(text=_ours(b)) if isinstance(b, str) else b for b in blocks if b),
    )


def appendix(title: str, *blocks: Block | str | None) -> Section:
    return section(title, *blocks).model_copy(update={"appendix": True})


def fact_rows(*rows: Fact | tuple[str, str]) -> tuple[Fact, ...]:
    """Labels with their values, without those that have no value."""
    every = (row if isinstance(row, Fact) else Fact(label=row[0], value=row[1]) for row in rows)
    return tuple(fact for fact in every if fact.value)


def facts(*rows: Fact | tuple[str, str]) -> Facts | None:
    kept = fact_rows(*rows)
    return Facts(rows=kept) if kept else None


def bullets(items: Iterable[str]) -> Bullets | None:
    kept = tuple(map(_ours, filter(None, items)))
    return Bullets(items=kept) if kept else None


def table(columns: Iterable[Column | str], rows: Iterable[Iterable[str]]) -> Table | None:
    kept = tuple(tuple(row) for row in rows)
    heads = tuple(Column(label=c) if isinstance(c, str) else c for c in columns)
    return Table(columns=heads, rows=kept) if kept else None


def plots(*figures: Figure) -> Plots:
    return Plots(figures=figures)


def subheading(text: str) -> Paragraph:
    return Paragraph(text=text, tone="subheading")


def note(text: str) -> Paragraph:
    return Paragraph(text=_ours(text), tone="note")


def warning(text: str) -> Paragraph:
    return Paragraph(text=_ours(text), tone="warning")


def _ours(sentence: str) -> str:
    """It runs from the left, even if it starts with a name that does not."""
    return f"\u2066{sentence}\u2069" if RIGHT_TO_LEFT.match(sentence) else sentence
