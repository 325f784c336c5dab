"""Praat TextGrid text files.

The long and short forms hold the same numbers and quoted texts in the same order. The rest of the
long form is comment (Praat manual, "TextGrid file formats"), so one reader serves both. The
chronological form lists the tiers first, and then everything in them in order of time.
"""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from voicecase.engine.audio.segments import Segment
from voicecase.formats.annotations.times import (
    NUMBER,
    Malformed,
    Tiers,
    seconds,
    segment,
    time_text,
)

_WORD = re.compile(r'"(?P<text>(?:[^"]++|"")*+)"|![^\n]*|(?P<word>[^\s"=]+)')
_NUMBER = re.compile(NUMBER)


def parse_textgrid(text: str) -> Tiers:
    """The labelled intervals of each interval tier. A point has no extent, so is left out."""
    values = _Values(text)
    values.text("the header")
    if (kind := values.text("the header")) != "TextGrid":
        raise Malformed(f"it is a Praat {kind[:30]} file, not a TextGrid.")
    values.number("the header")
    values.number("the header")
    tiers = Tiers()
    for index in range(0 if "<absent>" in text[:200] else values.count("the header")):
        has_intervals, name = _tier(values, index + 1, tiers)
        place = f"tier “{name[:50]}”"
        count = values.count(place)
        if has_intervals:
            tiers[name] = tuple(sorted(_intervals(values, count, place)))
        else:
            for _ in range(count):
                values.number(place)
                values.text(place)
    if not values.finished():
        raise Malformed(
            "it holds more tiers or intervals than it declares. Save it again in Praat."
        )
    return tiers


def parse_chronological(text: str) -> Tiers:
    values = _Values(text)
    values.text("the header")
    values.number("the header")
    values.number("the header")
    declared, tiers = {}, dict[str, list[Segment]]()
    for number in range(1, values.count("the header") + 1):
        declared[number] = has_intervals, name = _tier(values, number, tiers)
        tiers |= {name: []} if has_intervals else {}
    while not values.finished():
        if (number := values.count("the intervals")) not in declared:
            raise Malformed(f"it has no tier {number}, but lists something on it.")
        has_intervals, name = declared[number]
        place = f"tier “{name[:50]}”"
        if has_intervals:
            tiers[name] += _intervals(values, 1, place)
        else:
            values.number(place)
            values.text(place)
    return Tiers({name: tuple(sorted(own)) for name, own in tiers.items()})


def _tier(values: "_Values", number: int, taken: Container[str]) -> tuple[bool, str]:
    """Whether the next tier has intervals, and a name of its own for it."""
    place = f"tier {number}"
    kind, name = values.text(place), values.text(place).strip() or place
    values.number(place)
    values.number(place)
    return kind == "IntervalTier", f"{name} ({number})" if name in taken else name


def _intervals(values: "_Values", count: int, tier: str) -> Iterator[Segment]:
    for number in range(1, count + 1):
        place = f"{tier}, interval {number}"
        start_s, end_s, label = values.number(place), values.number(place), values.text(place)
        if label.strip() and (each := segment(start_s, end_s, label, place)).duration_s:
            yield each


class _Values:
    def __init__(self, text: str) -> None:
        self._matches = (
            match
            for match in _WORD.finditer(text)
            if match["text"] is not None or _NUMBER.fullmatch(match["word"] or "")
        )
        self._ahead = next(self._matches, None)

    def text(self, place: str) -> str:
        return self._next("text", "a text in quotes", place).replace('""', '"')

    def number(self, place: str) -> float:
        return seconds(self._next("word", "a number", place), place)

    def count(self, place: str) -> int:
        return int(self.number(place))

    def finished(self) -> bool:
        return self._ahead is None

    def _next(self, group: str, expected: str, place: str) -> str:
        match, self._ahead = self._ahead, next(self._matches, None)
        if match is None:
            raise Malformed(f"the file ends in the middle of {place}. Ask for a complete copy.")
        if match[group] is None:
            raise Malformed(f"{place}: {expected} should stand where {match[0][:30]} does.")
        return match[group]


def write_textgrid(tiers: Mapping[str, Sequence[Segment]], duration_s: float) -> str:
    """The long form. Segments that overlap go on further tiers, since Praat allows no overlap."""
    layers = [
        (f"{name} {number}" if number > 1 else name, layer)
        for name, segments in tiers.items()
        for number, layer in enumerate(_without_overlap(segments), 1)
    ]
    end_s = max([duration_s, *(layer[-1].end_s for _, layer in layers if layer)])
    extent = ["xmin = 0", f"xmax = {time_text(end_s)}"]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *extent]
    lines += ["tiers? <exists>", f"size = {len(layers)}", "item []:"]
    for index, (name, layer) in enumerate(layers, 1):
        intervals = list(_filled(layer, end_s))
        body = ['class = "IntervalTier"', f"name = {_quoted(name)}", *extent]
        body.append(f"intervals: size = {len(intervals)}")
        for number, (start_s, stop_s, label) in enumerate(intervals, 1):
            body += [f"intervals [{number}]:", f"    xmin = {time_text(start_s)}"]
            body += [f"    xmax = {time_text(stop_s)}", f"    text = {_quoted(label)}"]
        lines += [f"    item [{index}]:", *(f"        {line}" for line in body)]
    return "\n".join(lines) + "\n"


def _without_overlap(segments: Sequence[Segment]) -> list[list[Segment]]:
    layers: list[list[Segment]] = [[]]
    for each in sorted(segments):
        layer = next((free for free in layers if not free or free[-1].end_s <= each.start_s), None)
        if layer is None:
            layers.append(layer := [])
        layer.append(each)
    return layers


def _filled(segments: Sequence[Segment], end_s: float) -> Iterator[Segment]:
    time_s = 0.0
    for each in segments:
        if time_text(each.start_s) != time_text(time_s):
            yield Segment(time_s, each.start_s)
        yield each
        time_s = each.end_s
    if time_text(time_s) != time_text(end_s):
        yield Segment(time_s, end_s)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
