"""Stretches of time, in seconds."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Segment(NamedTuple):
    """A marked region, or a labelled token such as one vowel."""

    start_s: float
    end_s: float
    label: str = ""

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


def merged(segments: Iterable[Segment]) -> tuple[Segment, ...]:
    """The same time as sorted, unlabelled segments that neither touch nor overlap."""
    result: list[Segment] = []
    for start_s, end_s, _ in sorted(segments):
        if result and start_s <= result[-1].end_s:
            result[-1] = Segment(result[-1].start_s, max(end_s, result[-1].end_s))
        elif end_s > start_s:
            result.append(Segment(start_s, end_s))
    return tuple(result)


def total_s(segments: Iterable[Segment]) -> float:
    """The sum of their lengths. Overlaps count twice."""
    return sum(each.duration_s for each in segments)


def without(regions: Iterable[Segment], others: Iterable[Segment]) -> tuple[Segment, ...]:
    """The time that is in the regions, and in none of the others."""
    kept, pending = [], list(merged(others))[::-1]
    for start_s, end_s, _ in merged(regions):
        while pending and pending[-1].start_s < end_s:
            kept.append(Segment(start_s, pending[-1].start_s))
            start_s = max(start_s, pending[-1].end_s)
            if start_s > end_s:
                break
            pending.pop()
        kept.append(Segment(start_s, end_s))
    return tuple(each for each in kept if each.duration_s > 0)


def within(regions: Sequence[Segment], others: Iterable[Segment]) -> tuple[Segment, ...]:
    """The time that is in both."""
    return without(regions, without(regions, others))


def inside(tokens: Sequence[Segment], regions: Sequence[Segment]) -> tuple[Segment, ...]:
    """The tokens that lie wholly in a region, in order."""
    return tuple(token for token, _ in _placed(tokens, regions))


def on_joined_timeline(
    tokens: Sequence[Segment], regions: Sequence[Segment]
) -> tuple[Segment, ...]:
    """Those tokens, timed as in the regions joined end to end."""
    return tuple(
        Segment(start_s + shift_s, end_s + shift_s, label)
        for (start_s, end_s, label), shift_s in _placed(tokens, regions)
    )


def _placed(
    tokens: Sequence[Segment], regions: Sequence[Segment]
) -> Iterator[tuple[Segment, float]]:
    pending, elapsed_s = sorted(tokens, reverse=True), 0.0
    for region in merged(regions):
        while pending and pending[-1].start_s < region.end_s:
            token = pending.pop()
            if region.start_s <= token.start_s and token.end_s <= region.end_s:
                yield token, elapsed_s - region.start_s
        elapsed_s += region.duration_s
