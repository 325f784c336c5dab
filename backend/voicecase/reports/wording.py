"""How reports write numbers, times and names."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from itertools import takewhile
from typing import Any

from voicecase.engine.settings import Frozen
from voicecase.engine.systems.base import Unit
from voicecase.reports.document import Column, Table, table

NOT_AVAILABLE = "too few trials"
RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI", "LRO"}


class Step(Frozen):
    """Something that a person did, for a report's record of who did and checked what."""

    action: str
    person: str
    at: datetime


def history_table(steps: Iterable[Step]) -> Table | None:
    return table(
        (
            Column(label="What", share=2.2),
            Column(label="Who", share=1.4),
            Column(label="When", share=1.6),
        ),
        ((s.action, s.person, when(s.at)) for s in sorted(steps, key=lambda step: step.at)),
    )


def number(value: float | None, decimals: int = 2) -> str:
    if value is None:
        return NOT_AVAILABLE
    return f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def percent(proportion: float | None) -> str:
    """To one decimal, but never rounding a rate that is not zero down to zero."""
    if proportion is None:
        return NOT_AVAILABLE
    return "under 0.1%" if 0 < proportion < 0.0005 else f"{100 * proportion:.1f}%"


def amount(value: float, unit: Unit) -> str:
    return f"{value:.1f} s" if unit == "seconds" else counted(value, "token")


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,.0f} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str]) -> str:
    *first, last = list(items) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def day(moment: date) -> str:
    return f"{moment.day} {moment:%B %Y}"


def when(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{day(moment)}, {moment:%H:%M} UTC"


def isolated(name: str) -> str:
    """A name to put in a sentence, fenced so that right-to-left script reorders nothing near it."""
    if any(unicodedata.bidirectional(each) in RIGHT_TO_LEFT for each in name):
        return f"\u2066{name}\u2069"
    return name


def versions_in_words(versions: Mapping[str, str]) -> str:
    return ", ".join(f"{name}\u00a0{version}" for name, version in versions.items())


def clock(seconds: float) -> str:
    minutes, centiseconds = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{centiseconds / 100:05.2f}"


def settings_in_words(settings: Mapping[str, Any], group: str = "") -> list[tuple[str, str]]:
    """A label and its values for each group, under a settings file's names without underscores."""

    def shown(value: Any) -> str:
        if isinstance(value, list | tuple):
            return listed(map(shown, value)) or "none"
        return (
            ("yes" if value else "no")
            if isinstance(value, bool)
            else f"{value:g}"
            if isinstance(value, float)
            else str(value)
        )

    plain, groups = [], []
    for key, value in settings.items():
        name = key.replace("_", " ")
        within = f"{group}, {name}" if group else name.capitalize()
        if isinstance(value, Mapping):
            groups += settings_in_words(value, within)
        elif value and isinstance(value, list | tuple) and isinstance(value[0], Mapping):
            groups += [
                row
                for n, own in enumerate(value, 1)
                for row in settings_in_words(own, f"{within} {n}")
            ]
        elif value not in (None, ""):
            plain.append(f"{name}:\u00a0{shown(value)}")
    return [(group or "Settings", "; ".join(plain))] * bool(plain) + groups


def told_apart(names: Sequence[str]) -> list[str]:
    """For a legend: each shortened about what sets it apart, and numbered if nothing does."""
    distinct = list(dict.fromkeys(names))
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*distinct, strict=False))
    shared = len(list(alike)) if distinct[1:] else 0
    short = [
        name
        if len(name) <= 30
        else f"{name[:14]}…{name[-14:]}"
        if shared < 14 or len(name) - shared <= 14
        else f"…{name[shared - 8 : shared + 20]}…"
        for name in names
    ]
    numbers = Counter[str]()
    for place, name in enumerate(tuple(short)):
        if numbers[name] or short.count(name) > 1:
            numbers[name] += 1
            short[place] = f"{name} ({numbers[name]})"
    return short


def some_of(items: Sequence[str], most: int = 5) -> str:
    """Listed, with a count of any beyond the first few."""
    return listed([*items[:most], f"{len(items) - most:,} more"] if items[most:] else items)
