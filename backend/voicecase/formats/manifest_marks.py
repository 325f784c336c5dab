"""What the file in a manifest's `annotation` column says about its recording."""

import re
from pathlib import Path
from typing import NamedTuple

from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import read_annotation
from voicecase.formats.annotations.choice import NOISE, SPEECH, is_speech

_PHONE_TIER = re.compile(r"(?<![a-z])(phones?|phonemes?|tokens?|mau)(?![a-z])", re.IGNORECASE)


class Marks(NamedTuple):
    regions: tuple[Segment, ...] | None
    """The speech of the row's speaker. None means all of it."""
    tokens: tuple[Segment, ...]


def read_marks(path: Path, *, name: str | None = None) -> Marks:
    """Regions from the tier `speech`, and tokens from the tier `phones` or the only other."""
    name = name or path.name
    regions: list[Segment] = []
    others: dict[str, list[Segment]] = {}
    tiers = read_annotation(path, name=name)
    for tier, segments in tiers.items():
        if tier.casefold() in (NOISE, "words", "word"):
            continue
        for segment in (each for each in segments if is_speech(each.label)):
            # Beside other tiers, a label "speech" may be a word of a transcript.
            if tier.casefold() == SPEECH or (len(tiers), segment.label.casefold()) == (1, SPEECH):
                regions.append(segment)
            else:
                others.setdefault(tier, []).append(segment)
    candidates = [tier for tier in others if _PHONE_TIER.search(tier)] or list(others)
    if len(candidates) > 1:
        raise Refusal(
            f"{name} has several tiers that could hold the speaker's phones "
            f"({', '.join(tier[:40] for tier in candidates[:5])}). "
            "Name that tier, and no other, phones."
        )
    return Marks(merged(regions) or None, tuple(others[candidates[0]]) if candidates else ())
