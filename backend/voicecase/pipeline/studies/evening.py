"""Making two training sets alike in size, so that only their circumstances differ."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from voicecase.pipeline.studies.speakers import drawn
from voicecase.pipeline.takes import Take

_UNEVEN = 1.25


def evened(one: Sequence[Take], other: Sequence[Take]) -> tuple[list[Take], list[Take]]:
    """As many speakers in each, the same ones where possible, with as many recordings each."""
    first, second = _by_speaker(one), _by_speaker(other)
    quotas = {name: min(len(first[name]), len(second[name])) for name in first.keys() & second}
    further = min(len(first), len(second)) - len(quotas)

    def kept(takes: Sequence[Take], speakers: dict[str, list[Take]]) -> list[Take]:
        own = (take.recording for take in takes if take.recording.speaker not in quotas)
        whole, sides, sources = drawn(own, further, 0), Counter[str | None](), set()
        for name in sorted(quotas):
            sources |= _spread(speakers[name], quotas[name], sides)
        return [t for t in takes if t.recording.speaker in whole or t.source in sources]

    return kept(one, first), kept(other, second)


def unevenness(case: Sequence[Take], other: Sequence[Take]) -> list[str]:
    """Warnings about what evening could not mend."""
    first, second, warnings = _by_speaker(case), _by_speaker(other), []
    if (both := len(first.keys() & second)) < len(first):
        warnings.append(
            f"Only {both} of the {len(first)} training speakers are in both training sets, so a "
            "difference between the designs may come from who is in each."
        )
    like, unlike = (sum(map(len, speakers.values())) for speakers in (first, second))
    if max(like, unlike) > _UNEVEN * min(like, unlike):
        warnings.append(
            f"Training has {like} recordings like the case and {unlike} unlike it, so a "
            "difference between the designs may come from the amount of data."
        )
    return warnings


def _by_speaker(takes: Sequence[Take]) -> dict[str, list[Take]]:
    """One take of each recording."""
    speakers = defaultdict(list)
    for take in {take.source: take for take in takes}.values():
        speakers[take.recording.speaker].append(take)
    return dict(speakers)


def _spread(takes: Sequence[Take], count: int, sides: Counter[str | None]) -> set[str]:
    """Some of a speaker's recordings, from as many sessions as possible and from both sides."""
    left, sessions, chosen = list(takes), Counter[str](), set()
    for _ in range(count):
        take = min(left, key=lambda each: (sessions[each.recording.session], sides[each.side]))
        left.remove(take)
        sessions[take.recording.session] += 1
        sides[take.side] += 1
        chosen.add(take.source)
    return chosen
