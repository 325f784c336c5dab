"""What the names of tiers and their labels say: speech or not, a person or a description."""

import re
from collections.abc import Sequence
from functools import lru_cache
from statistics import median

from voicecase.engine.audio.segments import Segment
from voicecase.formats.cells import label_key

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
_DESCRIPTIONS = (
    f"{_PHONES}|words?|ort|kan|syllables?|text|transcript(ion)?s?|translations?|gloss(es)?"
    f"|sentences?|utterances?|comments?|notes?|{NOISE}"
)
_LONGEST_TOKEN_S = 0.5
_key = lru_cache(maxsize=1024)(label_key)


def holds_phones(tier: str) -> bool:
    return _has_word(tier, _PHONES)


def describes(tier: str) -> bool:
    """Whether by its name a tier says what is said or heard, and not who speaks."""
    return _has_word(tier, _DESCRIPTIONS)


def are_tokens(segments: Sequence[Segment]) -> bool:
    """Whether they are too short for turns."""
    return bool(segments) and median(each.duration_s for each in segments) < _LONGEST_TOKEN_S


def spoken(tier: str, segments: Sequence[Segment]) -> list[Segment]:
    """A tier's segments without its pauses and noises."""
    if same(tier, NOISE):
        return []
    aligned = describes(tier) or len({each.label for each in segments}) > MOST_SPEAKERS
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
