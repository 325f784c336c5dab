"""A Word file's styles, and the few of its parts that python-docx has no call for."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from voicecase.reports import fonts
from voicecase.reports.document import RIGHT_TO_LEFT

WIDTH_MM = 164
ACCENT, MUTED, ALERT = "17365D", "555555", "9C2A00"
_STYLES = {  # points, colour, and points before and after
    "Normal": (10.5, "000000", 0, 6),
    "Title": (21, ACCENT, 0, 4),
    "Subtitle": (13, "000000", 0, 8),
    "Heading 1": (13, ACCENT, 12, 5),
    "Heading 2": (11, ACCENT, 9, 4),
    "Result": (19, ACCENT, 0, 6),
    "Note": (9.5, MUTED, 3, 4),
    "Warning": (10.5, "000000", 3, 6),
    "Item": (10.5, "000000", 0, 4),
    "Cell": (9.5, "000000", 1.5, 1.5),
    "Figures": (8.5, "000000", 1.5, 1.5),
    "Code": (7.5, "000000", 2.5, 1.5),
    "Gap": (3, "000000", 0, 2),
    "Header": (9.5, MUTED, 0, 0),
    "Footer": (9, MUTED, 0, 0),
}
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_BEFORE_UNIT = re.compile(r"(?<=\d) (?=(?:s|ms|Hz|kHz|dB)\b)")


def new_file(title: str, author: str) -> Any:
    """A4, and as like the PDF as Word's usual fonts allow."""
    file = docx.Document()
    [page], about = file.sections, file.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm((210 - WIDTH_MM) / 2)
    page.top_margin, page.bottom_margin = Mm(26), Mm(22)
    about.title, about.author, about.comments = title, _plain(author), ""
    about.created = about.modified = datetime.now(UTC)
    for name, (size, colour, before, after) in _STYLES.items():
        known = name in file.styles
        style: Any = (
            file.styles[name] if known else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        )
        for themed in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs"):
            themed.getparent().remove(themed)
        style.font.name = "Courier New" if name == "Code" else "Times New Roman"
        style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(colour)
        style.font.bold, spacing = colour == ACCENT, style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    item = file.styles["Item"].paragraph_format
    item.left_indent, item.first_line_indent = Mm(7), Mm(-7)
    warning = file.styles["Warning"]
    warning.element.pPr.insert(0, borders := _element("pBdr"))
    borders.append(_element("left", val="single", sz="16", space="6", color=ALERT))
    warning.paragraph_format.left_indent = Mm(3)
    return file


def write(paragraph: Any, text: str, *, bold: bool = False, colour: str = "") -> Any:
    """Add text to a paragraph, which runs in the direction of its first letter."""
    if RIGHT_TO_LEFT.match(text) and not paragraph.runs:
        paragraph._p.get_or_add_pPr().insert_element_before(
            _element("bidi"), "w:spacing", "w:ind", "w:jc"
        )
    run = paragraph.add_run(_BEFORE_UNIT.sub("\u00a0", _plain(text)))
    run.bold = bold or None
    if colour:
        run.font.color.rgb = RGBColor.from_string(colour)
    return paragraph


def styled(cell: Any, style: str) -> Any:
    """A cell's first paragraph."""
    [paragraph] = cell.paragraphs
    paragraph._p.style = style  # by its id, since looking a name up takes longer than all the rest
    return paragraph


def add_table(file: Any, shares: Sequence[float], count: int, *, ruled: bool) -> list[Any]:
    """Gives the cells of each row. No row is split between pages unless it fills one."""
    table = file.add_table(0, len(shares))
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Mm(WIDTH_MM * share / sum(shares))
    if ruled:
        table._tbl.tblPr.insert_element_before(
            borders := _element("tblBorders"), "w:tblLayout", "w:tblLook"
        )
        borders.append(_element("insideH", val="single", sz="4", color="C4C9CF"))
    rows = [table.add_row() for _ in range(count)]
    for row in rows:
        row._tr.get_or_add_trPr().append(_element("cantSplit"))
    return [row.cells for row in rows]


def repeat_as_header(cell: Any) -> None:
    """That cell's row heads the table on every page."""
    cell._tc.getparent().trPr.append(_element("tblHeader"))


def shade(cell: Any, colour: str) -> None:
    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill=colour))


def add_field(paragraph: Any, instruction: str) -> None:
    """Such as the page's number."""
    paragraph._p.append(field := _element("fldSimple", instr=instruction))
    field.append(paragraph.add_run("1")._r)


def describe(shape: Any, text: str) -> None:
    """A picture's words for a screen reader."""
    shape._inline.docPr.set("descr", _plain(text))


def _plain(text: str) -> str:
    return _NOT_XML.sub("\ufffd", fonts.tidied(text))


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
