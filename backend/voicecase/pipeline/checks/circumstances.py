"""Speaking style, language and time gap: the validation's, and how a case's differ."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from voicecase.engine.validation.results import Interval
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.recording import SIDES, Recording, Side, Snapshot
from voicecase.pipeline.results import SideResult


def values_of(recordings: Iterable[Recording | Snapshot], attribute: str) -> tuple[str, ...]:
    """The values that these recordings state for an attribute, sorted."""
    return tuple(sorted({r.attributes.get(attribute, "") for r in recordings} - {""}))


def gap_range(
    pairs: Iterable[tuple[Recording | Snapshot, Recording | Snapshot]],
) -> Interval | None:
    """The least and the most days between the pairs that are dated."""
    dates = ([recording.attributes.get("date", "") for recording in pair] for pair in pairs)
    gaps = [abs(date.fromisoformat(a) - date.fromisoformat(b)).days for a, b in dates if a and b]
    return (min(gaps), max(gaps)) if gaps else None


def differences(
    exhibits: Mapping[Side, Sequence[Recording | Snapshot]],
    sides: Mapping[Side, SideResult],
    gap_days: Interval | None,
) -> tuple[str, ...]:
    """Each known difference, then one sentence for all that could not be checked."""
    found, unknown = [], {}
    for side in SIDES:
        for attribute, what, tested in (
            ("style", "speaking style", sides[side].styles),
            ("language", "language", sides[side].languages),
        ):
            values = values_of(exhibits[side], attribute)
            if not values or not tested:
                unknown[what] = True
            elif set(map(label_key, values)) != set(map(label_key, tested)):
                found.append(
                    f"The {side} speech's {what} is {' and '.join(values)}; the validation "
                    f"recordings' is {' and '.join(tested)}."
                )
    gap = gap_range((q, k) for q in exhibits["questioned"] for k in exhibits["known"])
    if not gap or not gap_days:
        unknown["the time between recordings"] = True
    elif not gap_days[0] <= gap[0] <= gap[1] <= gap_days[1]:
        found.append(
            f"The time between the exhibits is {_days(gap)}; between the sessions of a validation "
            f"speaker it is {_days(gap_days)}."
        )
    if unknown:
        found.append(
            "Not compared, because the exhibits or the validation data do not state it: "
            f"{', '.join(unknown)}."
        )
    return tuple(found)


def _days(gap: Interval) -> str:
    return f"{gap[0]:,.0f} days" if gap[0] == gap[1] else f"{gap[0]:,.0f} to {gap[1]:,.0f} days"
