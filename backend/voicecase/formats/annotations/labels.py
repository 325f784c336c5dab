"""What the names of tiers and their labels say: speech or not, a person or a description."""

import re
from collections.abc import Sequence
from functools import lru_cache
from statistics import median

from voicecase.engine.audio.segments import Segment, total_s
from voicecase.formats.tables.cells import label_key

SPEECH, NOISE = "speech", "noise"
MOST_SPEAKERS = 20
"""A tier with more labels than this holds words or phones."""

_NOT_SPEECH = re.compile(
    r"[<\[{(]?(noise|silent|silence|sil|pause|non[- _]?speech)[>\]})]?"
    r"|\{(ns|sl|br|cg|lg|ls)\}|<(p:?|eps|nib)>|h?#",
    re.IGNORECASE,
)
_ALIGNERS_PAUSES = {"sp", "pau", "epi", "ns", "br", "cg", "lg", "ls"}
"""Among speakers' labels, these could be initials."""
_PHONES = "phones?|phonemes?|tokens?|mau"
_DESCRIPTIONS = f"words?|ort|kan|syllables?|translations?|gloss(es)?|comments?|notes?|{NOISE}"
_LONGEST_TOKEN_S, _TOKENS_SHARE = 0.8, 0.7
_key = lru_cache(maxsize=1024)(label_key)


def holds_phones(tier: str, segments: Sequence[Segment]) -> bool:
    """A tier named "phone call" does not."""
    own = spoken(tier, segments)
    return _has_word(tier, _PHONES) and (
        not own or median(s.duration_s for s in own) < _LONGEST_TOKEN_S
    )


def describes(tier: str, segments: Sequence[Segment]) -> bool:
    """Whether a tier says what is said or heard, and not who speaks."""
    return _has_word(tier, _DESCRIPTIONS) or holds_phones(tier, segments)


def are_tokens(segments: Sequence[Segment]) -> bool:
    """Whether nearly all their time is in pieces too short for turns."""
    short = [each for each in segments if each.duration_s < _LONGEST_TOKEN_S]
    return total_s(short) > _TOKENS_SHARE * total_s(segments)


def are_transcribed(segments: Sequence[Segment]) -> bool:
    """Whether their labels are what is said: mostly different, and many or long."""
    labels = {each.label for each in segments}
    wordy = len(labels) > MOST_SPEAKERS or 2 * sum(len(t.split()) > 2 for t in labels) > len(labels)
    return wordy and 2 * len(labels) > len(segments)


def spoken(tier: str, segments: Sequence[Segment]) -> list[Segment]:
    """A tier's segments without its pauses and noises."""
    if same(tier, NOISE):
        return []
    named = _has_word(tier, f"{_DESCRIPTIONS}|{_PHONES}")
    aligned = named or len({each.label for each in segments}) > MOST_SPEAKERS
    return [
        each
        for each in segments
        if not _NOT_SPEECH.fullmatch(each.label)
        and not (aligned and each.label in _ALIGNERS_PAUSES)
    ]


def same(one: str, other: str) -> bool:
    return _key(one) == _key(other)


def _has_word(name: str, words: str) -> bool:
    return bool(re.search(f"(?<![a-z])({words})(?![a-z])", name, re.IGNORECASE))
