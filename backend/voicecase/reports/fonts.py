"""The fonts of reports and figures. All of them are installed with the package.

Typst carries Libertinus (Latin, Greek, Cyrillic, Hebrew), matplotlib carries DejaVu (those, Arabic
and symbols), and Noto Sans CJK has Chinese, Japanese and Korean.
"""

import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path

CJK_FAMILY = "Noto Sans CJK SC"


def dejavu_folder() -> Path:
    import matplotlib

    return Path(matplotlib.get_data_path()) / "fonts" / "ttf"


def cjk_file() -> Path:
    return Path(str(files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc"))


def beyond_dejavu(text: str) -> set[str]:
    return _lacking(dejavu_folder() / "DejaVuSans.ttf", set(text))


def unprintable(text: str) -> set[str]:
    """The characters that none of our fonts has."""
    rest = beyond_dejavu(text)
    return _lacking(cjk_file(), rest) if rest else rest


def spelt_out(text: str, characters: set[str]) -> str:
    """The text with those characters as their Unicode numbers, where boxes would say nothing."""
    return text.translate({ord(each): f"[U+{ord(each):04X}]" for each in characters})


def _lacking(font: Path, characters: set[str]) -> set[str]:
    has = _code_points(font)
    return {
        each
        for each in characters
        if ord(each) not in has and each not in "\n\r\t" and unicodedata.category(each) != "Cf"
    }


@cache
def _code_points(font: Path) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    return frozenset(FT2Font(str(font)).get_charmap())
