"""Telling the marking formats apart."""

import json
import re
from pathlib import Path

from voicecase.engine.errors import Refusal
from voicecase.formats.annotations.audacity import is_label_line, parse_audacity
from voicecase.formats.annotations.eaf import parse_eaf
from voicecase.formats.annotations.rttm import is_turn_line, parse_rttm
from voicecase.formats.annotations.textgrid import parse_chronological, parse_textgrid
from voicecase.formats.annotations.time_table import parse_time_table
from voicecase.formats.annotations.times import Malformed, Tiers

MAX_ANNOTATION_BYTES = 32 << 20
_TITLE_LINES = 50


def read_annotation(path: Path, *, name: str | None = None) -> Tiers:
    """The labelled segments of each tier. Audacity labels are one tier, named `labels`."""
    name = name or Path(path).name
    try:
        with Path(path).open("rb") as file:
            return parse_annotation(file.read(MAX_ANNOTATION_BYTES + 1), name)
    except OSError as error:
        raise Refusal(f"{name} cannot be opened: {str(error.strerror).lower()}.") from None


def parse_annotation(data: bytes, name: str) -> Tiers:
    try:
        return _parse(data)
    except Malformed as cause:
        raise Refusal(f"{name}: {cause}") from None


def _parse(data: bytes) -> Tiers:
    if len(data) > MAX_ANNOTATION_BYTES:
        raise Malformed(f"a marking file may hold up to {MAX_ANNOTATION_BYTES >> 20} MB.")
    if data.startswith(b"ooBinaryFile"):
        raise Malformed("it is a binary Praat file. In Praat, choose Save as text file.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise Malformed("it is not text in UTF-8 or UTF-16. Save it again as UTF-8.") from None
    if not text.strip():
        raise Malformed("the file is empty.")
    if header := re.search(r'"ooTextFile(?: short)?"', text[:1000]):
        return parse_textgrid(text[header.start() :])
    if header := re.search('"Praat chronological TextGrid text file"', text[:1000]):
        return parse_chronological(text[header.start() :])
    if "<ANNOTATION_DOCUMENT" in text[:2000]:
        return parse_eaf(text.lstrip())
    lines = re.split(r"\r\n?|\n", text)
    opening = [line[:1000] for line in lines if line.strip()][:_TITLE_LINES]
    if any(map(is_turn_line, opening)) or any("SPKR-INFO" in line for line in opening):
        return parse_rttm(lines)
    if (tiers := parse_time_table(lines, _TITLE_LINES)) is not None:
        return tiers
    if any(map(is_label_line, opening)):
        return parse_audacity(lines)
    raise Malformed("it is not a Praat TextGrid, or a file of ELAN, Audacity labels or RTTM.")
