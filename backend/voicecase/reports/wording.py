"""How reports write numbers, times and names."""

import json
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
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


def when(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%B %Y, %H:%M} UTC"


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


def settings_in_words(settings: Mapping[str, Any]) -> list[str]:
    """Under the names that a settings file uses, with a line for each outermost group."""
    plain, groups = [], []
    for name, value in settings.items():
        if isinstance(value, Mapping):
            groups.append(f"{name}: {'; '.join(settings_in_words(value))}")
        elif isinstance(value, list | tuple) and all(isinstance(v, Mapping) for v in value):
            groups += settings_in_words({f"{name} {n}": v for n, v in enumerate(value, 1)})
        elif value is not None:
            plain.append(f"{name}\u00a0=\u00a0{json.dumps(value, ensure_ascii=False)}")
    return list(filter(None, (", ".join(plain), *groups)))


def shortened(name: str) -> str:
    """For a legend."""
    return name if len(name) <= 30 else f"{name[:14]}…{name[-14:]}"
