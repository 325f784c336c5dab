"""What the marking formats share: tiers of segments, and times written as text."""

import re
from collections.abc import Mapping, Sequence

from voicecase.engine.audio.segments import Segment

NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_CONTROL = re.compile(r"[\x00-\x1f\x7f]+")
_LATEST_S = 1e7
_CLOCK = re.compile(r"(?:(\d{1,3}):(?=[0-5]\d:))?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
CHANNELS = {"A": 1, "B": 2} | {str(number): number for number in range(1, 65)}
_UNIT = r"(_?time)?(_(s|secs?|seconds|(?P<ms>ms|msec)|ss\.msec|hh:mm:ss\.ms))?"
_TIME_COLUMNS = {
    "start": "start|begin|onset|from|[tx]min",
    "end": "end|stop|offset|to|[tx]max",
    "duration": "duration|dur|length",
}
_EARLY_S = 0.5
"""Programs that pad or shift a marking can leave its start a little before the recording's."""


class Tiers(dict[str, tuple[Segment, ...]]):
    """The segments of each tier, in order of time."""

    def __init__(
        self,
        segments: Mapping[str, tuple[Segment, ...]] | None = None,
        channels: Mapping[str, int | None] | None = None,
    ) -> None:
        super().__init__(segments or {})
        self.channels = dict(channels or {})
        """The tiers that each stand for a recording or a channel, and which channel if stated."""


class Malformed(Exception):
    """Why a marking file is refused, without the file's name."""


def time_columns(names: Sequence[str]) -> dict[str, tuple[int, float]]:
    """The place and the unit in seconds of a header's `start`, `end` and `duration`."""
    found = {
        role: (place, 1e-3 if match["ms"] else 1.0)
        for role, words in _TIME_COLUMNS.items()
        for place, name in reversed(list(enumerate(names)))
        if (match := re.fullmatch(f"((seg(ment)?|turn|utt(erance)?)_)?({words}){_UNIT}", name))
    }
    if (
        "start" not in found
        and "duration" in found
        and names[found.get("end", (0,))[0]].startswith("offset")
    ):
        found["start"] = found.pop("end")
    return found


def seconds(text: str, place: str, unit_s: float = 1) -> float:
    """A number with a decimal point or comma, or [hours:]minutes:seconds."""
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, rest = (float(part.replace(",", ".")) for part in clock.groups("0"))
        return round(3600 * hours + 60 * minutes + rest, 9)
    value = float(text.replace(",", ".")) * unit_s if re.fullmatch(NUMBER, text) else None
    if value is None or abs(value) > _LATEST_S:
        raise Malformed(f"{place}: “{text[:30]}” is not a time in seconds.")
    return value if unit_s == 1 else round(value, 9)


def segment(start_s: float, end_s: float, label: str, place: str) -> Segment:
    if start_s < -_EARLY_S:
        raise Malformed(f"{place}: it starts at {start_s:g} s, before the recording does.")
    if end_s < start_s:
        raise Malformed(f"{place}: it ends at {end_s:g} s, before its start at {start_s:g} s.")
    return Segment(max(start_s, 0.0), max(end_s, 0.0), _CONTROL.sub(" ", label).strip())


def time_text(time_s: float) -> str:
    return f"{time_s:.6f}"
