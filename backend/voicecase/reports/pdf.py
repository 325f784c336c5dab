"""Documents as PDF/A-2b. The template gets its content as JSON, so text can never become markup."""

import json
import shutil
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

import typst

from voicecase.reports import fonts
from voicecase.reports.document import Document, Picture, PictureSource, Plots, section
from voicecase.reports.drawing import draw

SPELT_OUT = (
    "No font on the computer that made this file could print some characters. Each stands as its "
    "Unicode number, in the form [U+0000]. The report on screen shows them as they were typed."
)


def document_pdf(
    document: Document, logo: bytes | None = None, pictures: PictureSource | None = None
) -> bytes:
    """Set a document, with a PNG logo if there is one."""
    content = document.model_dump()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.typ").write_bytes((files(__package__) / "document.typ").read_bytes())
        if logo:
            (folder / "logo.png").write_bytes(logo)
        content |= {"logo": bool(logo), "headings": document.headings()}
        _draw_figures(document, content, folder, pictures)
        content = fonts.tidied(content)
        further, missing = fonts.further_fonts(fonts.texts_in(content))
        for place, font in enumerate([*fonts.dejavu_files(), *further]):
            shutil.copyfile(font, folder / f"font-{place}{font.suffix}")
        if missing:  # PDF/A forbids the empty box that would stand for one
            explanation = section("Characters that could not be printed", SPELT_OUT)
            content["sections"] = (*content["sections"], explanation.model_dump())
            content["headings"].append(explanation.title)
        return _compile(folder, fonts.spelt_out(content, missing) if missing else content)


def _draw_figures(
    document: Document, content: dict[str, Any], folder: Path, pictures: PictureSource | None
) -> None:
    """Put a file's name and its words in place of each figure's data."""
    number = 0
    for part, dumped_part in zip(document.sections, content["sections"], strict=True):
        for block, dumped in zip(part.blocks, dumped_part["blocks"], strict=True):
            if isinstance(block, Picture):
                assert pictures, "whoever sets a practitioner's report gives its pictures"
                number += 1
                (folder / f"{number}.png").write_bytes(pictures(block.sha256))
                dumped |= {"number": number, "file": f"{number}.png", "share": block.width_share}
            if not isinstance(block, Plots):
                continue
            dumped["figures"] = []
            for figure in block.figures:
                number += 1
                picture = draw(figure, "svg", titled=False, half_width=len(block.figures) > 1)
                (folder / f"{number}.svg").write_bytes(picture)
                dumped["figures"].append(
                    {"number": number, "title": figure.title, "caption": figure.caption}
                )


def _compile(folder: Path, content: dict[str, Any]) -> bytes:
    compiler = typst.Compiler(
        str(folder / "main.typ"),
        font_paths=typst.Fonts(include_system_fonts=False, font_paths=[folder]),
        sys_inputs={"document": json.dumps(content)},
    )
    pdf = compiler.compile(format="pdf", pdf_standards=["a-2b"])
    assert isinstance(pdf, bytes)
    return pdf
