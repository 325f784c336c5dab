"""One description of a report, which typst sets as a PDF and the browser shows as a page.

Every string is plain text. Nothing in it is ever read as markup.
"""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from voicecase.reports.figures import Figure, Shown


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


Block: TypeAlias = Annotated[
    Paragraph | Finding | Bullets | Facts | Table | Plots, Field(discriminator="kind")
]


class Section(Shown):
    title: str
    blocks: tuple[Block, ...]


class Imprint(Shown):
    """What stands on every page."""

    laboratory: str = ""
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
        blocks=tuple(Paragraph(text=b) if isinstance(b, str) else b for b in blocks if b),
    )


def fact_rows(*rows: Fact | tuple[str, str]) -> tuple[Fact, ...]:
    """Labels with their values, without those that have no value."""
    every = (row if isinstance(row, Fact) else Fact(label=row[0], value=row[1]) for row in rows)
    return tuple(fact for fact in every if fact.value)


def facts(*rows: Fact | tuple[str, str]) -> Facts | None:
    kept = fact_rows(*rows)
    return Facts(rows=kept) if kept else None


def bullets(items: Iterable[str]) -> Bullets | None:
    kept = tuple(filter(None, items))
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
    return Paragraph(text=text, tone="note")


def warning(text: str) -> Paragraph:
    return Paragraph(text=text, tone="warning")
