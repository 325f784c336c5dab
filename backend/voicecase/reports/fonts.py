"""The fonts of reports and figures. All of them are installed with the package.

Typst carries Libertinus (Latin, Greek, Cyrillic, Hebrew), matplotlib carries DejaVu (those, Arabic
and symbols), and Noto Sans CJK has Chinese, Japanese and Korean.
"""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

CJK_FAMILY = "Noto Sans CJK SC"
NEED_NO_GLYPH = frozenset("\n\u061c\u2066\u2067\u2068\u2069")  # a new line, and marks of direction


def dejavu_files() -> list[Path]:
    """Not their whole folder, whose Last Resort font would print a box for any character."""
    import matplotlib

    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    return [folder / name for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]


def cjk_file() -> Path:
    return Path(str(files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc"))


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


def beyond_dejavu(text: str) -> set[str]:
    return _lacking(dejavu_files()[0], set(text))


def unprintable(text: str) -> set[str]:
    """The characters that none of our fonts has."""
    rest = beyond_dejavu(text)
    return _lacking(cjk_file(), rest) if rest else rest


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

    return frozenset(FT2Font(str(font)).get_charmap())
