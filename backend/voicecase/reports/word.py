"""Documents as Word files. Every page says that it is an editable copy, and not the report."""

import io
from collections.abc import Sequence
from itertools import count
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.shared import Mm, Pt

from voicecase.reports import word_parts as parts
from voicecase.reports.document import (
    Block,
    Bullets,
    Document,
    Fact,
    Facts,
    Finding,
    Paragraph,
    Picture,
    PictureSource,
    Plots,
    Signatures,
    Table,
)
from voicecase.reports.drawing import draw
from voicecase.reports.word_parts import WIDTH_MM, write

EDITABLE = "EDITABLE COPY: not the issued report, and not for use as evidence"
_STYLES = {"plain": "Normal", "subheading": "Heading 2", "note": "Note", "warning": "Warning"}


def document_docx(
    document: Document,
    logo: bytes | None = None,
    pictures: PictureSource | None = None,
    remark: str = "",
) -> bytes:
    """`remark` says how the copy stands to the report, under its title."""
    writer = _Writer(document, pictures)
    writer.frame(logo)
    writer.paragraph(document.title, "Title")
    for text, style in ((document.subtitle, "Subtitle"), (remark, "Warning")):
        if text:
            writer.paragraph(text, style)
    if document.facts:
        writer.facts(document.facts)
    for heading, section in zip(document.headings(), document.sections, strict=True):
        writer.paragraph(heading, "Heading 1")
        for block in section.blocks:
            writer.block(block)
    if document.end_mark:
        writer.paragraph(document.end_mark, bold=True).alignment = WD_ALIGN_PARAGRAPH.CENTER
    writer.file.save(output := io.BytesIO())
    return output.getvalue()


class _Writer:
    def __init__(self, document: Document, pictures: PictureSource | None) -> None:
        self.document, self.pictures, self.numbers = document, pictures, count(1)
        self.file = parts.new_file(f"{document.title} (editable copy)", document.imprint.laboratory)

    def frame(self, logo: bytes | None) -> None:
        """The header and the footer."""
        imprint, [page] = self.document.imprint, self.file.sections
        first = page.header.paragraphs[0]
        if logo:
            first.add_run().add_picture(io.BytesIO(logo), height=Mm(9))
        write(first, "  " * bool(logo) + imprint.laboratory, bold=True, colour=parts.ACCENT)
        stamps = [EDITABLE, *["DRAFT"] * imprint.draft, *["SYNTHETIC VOICES"] * imprint.synthetic]
        stamped = page.header.add_paragraph(style="Header")
        write(stamped, ". ".join(stamps), bold=True, colour=parts.ALERT)
        stamped.paragraph_format.space_after = Pt(8)
        footer = page.footer.paragraphs[0]
        footer.paragraph_format.tab_stops.add_tab_stop(Mm(WIDTH_MM), WD_TAB_ALIGNMENT.RIGHT)
        write(footer, f"Editable copy of {self.document.title.lower()} {imprint.identifier}")
        for text, field in (("\tPage ", "PAGE"), (" of ", "NUMPAGES")):
            footer.add_run(text)
            parts.add_field(footer, field)

    def paragraph(self, text: str, style: str = "Normal", *, bold: bool = False) -> Any:
        return write(self.file.add_paragraph(style=style), text, bold=bold)

    def block(self, block: Block) -> None:
        match block:
            case Paragraph():
                self.paragraph(block.text, _STYLES[block.tone])
            case Finding():
                self.finding(block)
            case Bullets():
                for number, item in enumerate(block.items, 1):
                    own = self.file.add_paragraph(style="Item" if block.numbered else "List Bullet")
                    if block.numbered:
                        own.add_run(f"{number}.\t")
                    write(own, item)
            case Facts():
                self.facts(block.rows)
            case Table():
                self.table(block)
            case Plots():
                self.plots(block)
            case Picture():
                assert self.pictures, "whoever sets a practitioner's report gives its pictures"
                [cell] = next(self.rows([1], 1))
                self.figure(cell, self.pictures(block.sha256), block.width_share, "", block.caption)
            case Signatures():
                self.signatures(block)

    def rows(self, shares: Sequence[float], number: int, *, ruled: bool = False) -> Any:
        """Adds a table, and gives the cells of each row in turn."""
        rows = parts.add_table(self.file, shares, number, ruled=ruled)
        self.file.add_paragraph(style="Gap")
        return iter(rows)

    def finding(self, finding: Finding) -> None:
        [cell] = next(self.rows([1], 1))
        parts.shade(cell, "F0F4F9")
        write(parts.styled(cell, "Note"), finding.label)
        write(cell.add_paragraph(style="Result"), finding.value)
        write(cell.add_paragraph(), finding.text)

    def facts(self, facts: Sequence[Fact]) -> None:
        for fact, (label, value) in zip(
            facts, self.rows([44, 120], len(facts), ruled=True), strict=True
        ):
            write(parts.styled(label, "Cell"), fact.label, colour=parts.MUTED)
            write(parts.styled(value, "Code" if fact.code else "Cell"), fact.value)

    def table(self, table: Table) -> None:
        lines = [[column.label for column in table.columns], *table.rows]
        rows = self.rows([column.share for column in table.columns], len(lines), ruled=True)
        plain = "Figures" if len(table.columns) > 4 else "Cell"
        for place, (line, cells) in enumerate(zip(lines, rows, strict=True)):
            for column, text, cell in zip(table.columns, line, cells, strict=True):
                own = parts.styled(cell, "Code" if column.code and place else plain)
                write(own, text, bold=not place)
                own.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column.numeric else None
                own.paragraph_format.keep_with_next = not place or None
            if not place:
                parts.repeat_as_header(cells[0])

    def plots(self, plots: Plots) -> None:
        count = len(plots.figures)
        for figure, cell in zip(plots.figures, next(self.rows([1] * count, 1)), strict=True):
            png = draw(figure, "png", titled=False, half_width=count > 1)
            self.figure(cell, png, 1 / count, f" {figure.title}.", figure.caption)

    def figure(self, cell: Any, png: bytes, share: float, title: str, caption: str) -> None:
        own = cell.paragraphs[0]
        own.alignment = WD_ALIGN_PARAGRAPH.CENTER
        shape = own.add_run().add_picture(io.BytesIO(png), width=Mm(share * WIDTH_MM - 4))
        parts.describe(shape, title or caption)
        words = write(
            cell.add_paragraph(style="Cell"), f"Figure {next(self.numbers)}.{title} ", bold=True
        )
        write(words, caption)

    def signatures(self, block: Signatures) -> None:
        """Nobody signs a copy."""
        for person, cell in zip(block.people, next(self.rows([1, 1], 1)), strict=False):
            write(parts.styled(cell, "Note"), person.role)
            write(cell.add_paragraph(style="Cell"), person.name, bold=True)
            write(cell.add_paragraph(style="Cell"), person.detail)
            write(cell.add_paragraph(style="Note"), "Only the issued report is signed.")
