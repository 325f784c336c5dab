"""Documents as PDF/A-2b. The template gets its content as JSON, so text can never become markup."""

import json
import shutil
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, TypeAlias

import typst

from voicecase.reports import fonts
from voicecase.reports.document import Document, Plots, section
from voicecase.reports.drawing import draw

FontChoice: TypeAlias = Literal["usual", "ours", "all"]
"""Without the large CJK font, which is slow to load; with it; or with the computer's own too."""

SPELT_OUT = (
    "No font on the computer that made this file could print some characters. Each stands as its "
    "Unicode number, in the form [U+0000]. The report on screen shows them as they were typed."
)


def document_pdf(document: Document, logo: bytes | None = None) -> bytes:
    """Set a document, with a PNG logo if there is one."""
    content = document.model_dump()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.typ").write_bytes((files(__package__) / "document.typ").read_bytes())
        for font in fonts.dejavu_files():
            shutil.copyfile(font, folder / font.name)
        if logo:
            (folder / "logo.png").write_bytes(logo)
        content["logo"] = bool(logo)
        _draw_figures(document, content, folder)
        content = fonts.tidied(content)
        text = fonts.texts_in(content)
        if not fonts.beyond_dejavu(text):
            return _compile(folder, content, "usual")
        missing = fonts.unprintable(text)
        if not missing:
            return _compile(folder, content, "ours")
        try:
            return _compile(folder, content, "all")
        except typst.TypstError:  # PDF/A forbids the empty box that stands for a missing character
            explanation = section("Characters that could not be printed", SPELT_OUT)
            content["sections"] = (*content["sections"], explanation.model_dump())
            return _compile(folder, fonts.spelt_out(content, missing), "ours")


def _draw_figures(document: Document, content: dict[str, Any], folder: Path) -> None:
    """Put a file's name and its words in place of each figure's data."""
    number = 0
    for part, dumped_part in zip(document.sections, content["sections"], strict=True):
        for block, dumped in zip(part.blocks, dumped_part["blocks"], strict=True):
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


def _compile(folder: Path, content: dict[str, Any], choice: FontChoice) -> bytes:
    font_folders = [folder] if choice == "usual" else [folder, fonts.cjk_file().parent]
    compiler = typst.Compiler(
        str(folder / "main.typ"),
        font_paths=typst.Fonts(include_system_fonts=choice == "all", font_paths=font_folders),
        sys_inputs={"document": json.dumps(content)},
    )
    pdf = compiler.compile(format="pdf", pdf_standards=["a-2b"])
    assert isinstance(pdf, bytes)
    return pdf
