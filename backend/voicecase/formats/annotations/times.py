"""What the marking formats share: tiers of segments, and times written as text."""

import re
from typing import TypeAlias

from voicecase.engine.audio.segments import Segment

Tiers: TypeAlias = dict[str, tuple[Segment, ...]]
"""The segments of each tier, in order of time."""

NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_CONTROL = re.compile(r"[\x00-\x1f\x7f]+")
_LATEST_S = 1e7


class Malformed(Exception):
    """Why a marking file is refused, without the file's name."""


def seconds(text: str, place: str) -> float:
    """A number with a decimal point or comma."""
    if not re.fullmatch(NUMBER, text) or abs(value := float(text.replace(",", "."))) > _LATEST_S:
        raise Malformed(f"{place}: “{text[:30]}” is not a time in seconds.")
    return value


def segment(start_s: float, end_s: float, label: str, place: str) -> Segment:
    if start_s < 0:
        raise Malformed(f"{place}: it starts at {start_s:g} s, before the recording does.")
    if end_s < start_s:
        raise Malformed(f"{place}: it ends at {end_s:g} s, before its start at {start_s:g} s.")
    return Segment(start_s, end_s, _CONTROL.sub(" ", label).strip())


def time_text(time_s: float) -> str:
    return f"{time_s:.6f}"
