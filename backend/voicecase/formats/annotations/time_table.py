"""Tables of times whose header names the columns, as Praat, ELAN, R and spreadsheets save them."""

import csv
import re
from collections.abc import Sequence

from voicecase.engine.audio.segments import Segment
from voicecase.formats.annotations.times import CHANNELS, Tiers, seconds, segment, time_columns
from voicecase.formats.tables.reading import column_name

TIER = "labels"
_MOST_UNNAMED = 10
_OTHER_COLUMNS = {
    "tier": "tier(_name)?",
    "recording": "(file|recording|audio|wav)(_?(name|id|path))?|uri",
    "channel": "chan(nel)?",
    "speaker": "(speaker|spk|talker|participant)(_(id|name|label))?|who",
    "label": "labels?|text|annotation|name",
}


def parse_time_table(lines: Sequence[str], title_lines: int) -> Tiers | None:
    """None if no line near the top is such a header."""
    for number, line in enumerate(lines[:title_lines], 1):
        for separator in "\t;, ":
            names = [column_name(cell) for cell in _cells(line[:2000], separator)]
            columns = time_columns(names) | {
                role: (place, 1.0)
                for role, pattern in _OTHER_COLUMNS.items()
                for place, name in reversed(list(enumerate(names)))
                if re.fullmatch(pattern, name)
            }
            is_title = separator == " " and len(columns) < len(names) - 1
            if "start" in columns and columns.keys() & {"end", "duration"} and not is_title:
                return _tiers(lines[number:], number + 1, separator, columns, len(names))
    return None


def _tiers(
    lines: Sequence[str],
    first: int,
    separator: str,
    columns: dict[str, tuple[int, float]],
    width: int,
) -> Tiers:
    rows = [(n, _cells(line, separator)) for n, line in enumerate(lines, first)]
    rows = [(n, cells) for n, cells in rows if any(cells) and not cells[0].startswith("\\")]
    # R writes row numbers, and no name above them.
    could_be = separator != " " or "".join(lines[:1]).startswith('"')
    numbered = (
        len(cells) == width + 1 and cells[0] == str(n) for n, (_, cells) in enumerate(rows, 1)
    )
    if could_be and all(numbered):
        rows = [(n, cells[1:]) for n, cells in rows]
    if separator == " ":  # the last may be a label of several words
        ends_in_time = width - 1 in (columns.get(role, (-1,))[0] for role in ("end", "duration"))
        last = width if ends_in_time else width - 1
        rows = [(n, [*cells[:last], " ".join(cells[last:])]) for n, cells in rows]
    width = min(max([width, *(len(cells) for _, cells in rows)]), width + _MOST_UNNAMED)
    rows = [(n, cells + [""] * (width - len(cells))) for n, cells in rows]
    naming = _naming(columns, [cells for _, cells in rows], width)
    turns: dict[tuple[str, str, str], list[Segment]] = {}
    for number, cells in rows:
        place, texts = f"line {number}", {role: cells[at] for role, (at, _) in columns.items()}
        start_s, other_s = (
            seconds(texts[role], place, columns[role][1])
            for role in ("start", "end" if "end" in columns else "duration")
        )
        end_s = other_s if "end" in columns else round(start_s + other_s, 9)
        each = segment(start_s, end_s, " ".join(cells[at] for at in naming), place)
        if each.duration_s > 0:
            key = texts.get("recording", ""), texts.get("channel", ""), texts.get("tier", "")
            turns.setdefault(key, []).append(each)
    tiers, apart = Tiers(), len({key[:2] for key in turns}) > 1
    for (recording, channel, tier), own in turns.items():
        parts = (recording, channel and f"channel {channel}", tier) if apart else (tier,)
        tiers[name := " ".join(filter(None, parts)) or TIER] = tuple(sorted(own))
        if (apart or channel) and not tier:
            tiers.channels[name] = CHANNELS.get(channel.upper())
    return tiers


def _naming(columns: dict[str, tuple[int, float]], rows: list[list[str]], width: int) -> list[int]:
    """The columns that make a row's label. Any that we do not know could name its speaker."""
    if "speaker" in columns:
        return [columns["speaker"][0]]
    label = [columns["label"][0]] if "label" in columns else []
    if label and len({cells[label[0]] for cells in rows}) > 1:
        return label
    known = {place for place, _ in columns.values()}
    known |= {0} if all(cells[0].isdecimal() for cells in rows) else set()  # row numbers
    others = [at for at in range(width) if at not in known]
    return [at for at in others if len({cells[at] for cells in rows}) > 1] or label or others[:1]


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]
