"""Making two training sets alike in size, so that only their circumstances differ."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.studies.speakers import drawn

_IMBALANCED = 1.25


def balanced(
    one: Sequence[Utterance], other: Sequence[Utterance]
) -> tuple[list[Utterance], list[Utterance]]:
    """As many speakers in each, the same ones where possible, with as many recordings each."""
    first, second = _by_speaker(one), _by_speaker(other)
    quotas = {name: min(len(first[name]), len(second[name])) for name in first.keys() & second}
    further = min(len(first), len(second)) - len(quotas)

    def kept(
        utterances: Sequence[Utterance], speakers: dict[str, list[Utterance]]
    ) -> list[Utterance]:
        own = (
            utterance.recording
            for utterance in utterances
            if utterance.recording.speaker not in quotas
        )
        whole, sides, sources = drawn(own, further, 0), Counter[str | None](), set()
        for name in sorted(quotas):
            sources |= _spread(speakers[name], quotas[name], sides)
        return [t for t in utterances if t.recording.speaker in whole or t.source in sources]

    return kept(one, first), kept(other, second)


def imbalance(case: Sequence[Utterance], other: Sequence[Utterance]) -> list[str]:
    """Warnings about what evening could not mend."""
    first, second, warnings = _by_speaker(case), _by_speaker(other), []
    if (both := len(first.keys() & second)) < len(first):
        warnings.append(
            f"Only {both} of the {len(first)} training speakers are in both training sets, so a "
            "difference between the designs may come from who is in each."
        )
    like, unlike = (sum(map(len, speakers.values())) for speakers in (first, second))
    if max(like, unlike) > _IMBALANCED * min(like, unlike):
        warnings.append(
            f"Training has {like} recordings like the case and {unlike} unlike it, so a "
            "difference between the designs may come from the amount of data."
        )
    return warnings


def _by_speaker(utterances: Sequence[Utterance]) -> dict[str, list[Utterance]]:
    """One utterance of each recording."""
    speakers = defaultdict(list)
    for utterance in {utterance.source: utterance for utterance in utterances}.values():
        speakers[utterance.recording.speaker].append(utterance)
    return dict(speakers)


def _spread(utterances: Sequence[Utterance], count: int, sides: Counter[str | None]) -> set[str]:
    """Some of a speaker's recordings, from as many sessions as possible and from both sides."""
    left, sessions, chosen = list(utterances), Counter[str](), set()
    for _ in range(count):
        utterance = min(left, key=lambda each: (sessions[each.recording.session], sides[each.side]))
        left.remove(utterance)
        sessions[utterance.recording.session] += 1
        sides[utterance.side] += 1
        chosen.add(utterance.source)
    return chosen
