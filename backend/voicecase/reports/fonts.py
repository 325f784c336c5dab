"""The fonts of reports and figures.

Typst carries Libertinus (Latin, Greek, Cyrillic, Hebrew), and matplotlib carries DejaVu (those,
Arabic and symbols). Other scripts take a font from the folder VOICECASE_FONTS, or from the system.
"""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

NEED_NO_GLYPH = frozenset("\n\u061c\u2066\u2067\u2068\u2069")  # a new line, and marks of direction
_CONTROLS = {*range(0x20), *range(0x7F, 0xA0)}  # which some fonts claim to have


def dejavu_files() -> list[Path]:
    """Not their whole folder, whose Last Resort font would print a box for any character."""
    import matplotlib

    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    return [folder / name for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]


def texts_in(value: Any) -> str:
    """All the strings in dumped data, joined."""
    if isinstance(value, dict):
        return texts_in(list(value.values()))
    if isinstance(value, list | tuple):
        return "".join(map(texts_in, value))
    return value if isinstance(value, str) else ""


def tidied(value: Any) -> Any:
    """Dumped data without the tabs and invisible characters that pasted text brings."""
    unseen = dict.fromkeys((0x0D, 0xAD, 0x200B, 0x202D, 0x202E, 0x2060, 0xFEFF), "")
    return _translated(value, unseen | {0x09: " ", 0x0B: "\n", 0x0C: "\n"})


def further_fonts(text: str) -> tuple[list[Path], set[str]]:
    """The fonts that a text needs beyond DejaVu, and the characters that none has."""
    lacking, needed = _lacking(dejavu_files()[0], set(text)), []
    for font in _installed(os.environ.get("VOICECASE_FONTS", "")) if lacking else ():
        if lacking and (rest := _lacking(font, lacking)) != lacking:
            needed.append(font)
            lacking = rest
    return needed, lacking


@cache
def _installed(folder: str) -> list[Path]:
    """The folder's first, and then the system's plain Noto Sans faces."""
    from matplotlib.font_manager import findSystemFonts

    def rank(font: Path) -> tuple[bool, Path]:
        return not re.fullmatch(r"NotoSans\w*-Regular", font.stem), font

    found = (findSystemFonts([folder]) if folder else [], findSystemFonts())
    fonts = [font for own in found for font in sorted(map(Path, own), key=rank)]
    return [font for font in fonts if "LastResort" not in font.name]  # it has a box for everything


def spelt_out(value: Any, characters: set[str]) -> Any:
    """Dumped data with those characters as their Unicode numbers, where boxes would say nothing."""
    return _translated(value, {ord(each): f"[U+{ord(each):04X}]" for each in characters})


def _translated(value: Any, table: dict[int, str]) -> Any:
    if isinstance(value, dict):
        return {key: _translated(each, table) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_translated(each, table) for each in value]
    return value.translate(table) if isinstance(value, str) else value


def _lacking(font: Path, characters: set[str]) -> set[str]:
    has = _code_points(font)
    return {each for each in characters - NEED_NO_GLYPH if ord(each) not in has}


@cache
def _code_points(font: Path) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(str(font)).get_charmap()) - _CONTROLS
    except RuntimeError:  # it has no outlines, as with colour emoji
        return frozenset()
