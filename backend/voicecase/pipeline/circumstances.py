"""Speaking style, language and time gap: the validation's, and how a case's differ."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from voicecase.engine.validation.results import Interval
from voicecase.formats.cells import label_key
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.results import SideResult


def values_of(recordings: Iterable[Recording], attribute: str) -> tuple[str, ...]:
    return tuple(sorted({r.attributes.get(attribute, "") for r in recordings} - {""}))


def gap_range(pairs: Iterable[tuple[Recording, Recording]]) -> Interval | None:
    """The least and the most days between the pairs that are dated."""
    dates = ([recording.attributes.get("date", "") for recording in pair] for pair in pairs)
    gaps = [abs(date.fromisoformat(a) - date.fromisoformat(b)).days for a, b in dates if a and b]
    return (min(gaps), max(gaps)) if gaps else None


def differences(
    exhibits: Mapping[Side, Sequence[Recording]],
    sides: Mapping[Side, SideResult],
    gap_days: Interval | None,
) -> tuple[str, ...]:
    found = []
    for side in SIDES:
        for attribute, tested in (
            ("style", sides[side].styles),
            ("language", sides[side].languages),
        ):
            what = "speaking style" if attribute == "style" else attribute
            values = values_of(exhibits[side], attribute)
            ours = f"The {side} speech's {what} is {' and '.join(values) or 'not recorded'}"
            if (
                not values
                or not tested
                or set(map(label_key, values)) != set(map(label_key, tested))
            ):
                theirs = " and ".join(tested) or "not recorded"
                found.append(f"{ours}; the validation recordings' is {theirs}.")
    gap = gap_range((q, k) for q in exhibits["questioned"] for k in exhibits["known"])
    if not gap or not gap_days or not gap_days[0] <= gap[0] <= gap[1] <= gap_days[1]:
        found.append(
            f"The time between the exhibits is {_days(gap)}; between the sessions of a validation "
            f"speaker it is {_days(gap_days)}."
        )
    return tuple(found)


def _days(gap: Interval | None) -> str:
    if gap is None:
        return "not recorded"
    return f"{gap[0]:,.0f} days" if gap[0] == gap[1] else f"{gap[0]:,.0f} to {gap[1]:,.0f} days"
