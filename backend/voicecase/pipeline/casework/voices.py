"""Which of a case's markings are one session, and which sessions are one speaker's."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.casework.grouping import STEP
from voicecase.pipeline.recording import SIDES, Recording, Side, Snapshot, one_session

Sitting: TypeAlias = tuple[int, ...]
"""The places of the markings that are parts of one recording session."""
Voice: TypeAlias = tuple[Sitting, ...]
"""The sessions that one likelihood ratio takes as one person's."""
Voices: TypeAlias = Mapping[Side, tuple[Voice, ...]]


def voices_of(
    markings: Sequence[Snapshot], *, pooled: bool, suspects: bool
) -> dict[Side, tuple[Voice, ...]]:
    """Each suspect is a voice. So is each questioned session, unless they are pooled."""
    result = {}
    for side, together in zip(SIDES, (pooled, suspects), strict=True):
        by_speaker = defaultdict(list)
        for place, each in enumerate(markings):
            if each.side == side:
                by_speaker[each.speaker].append(place)
        own = [_sessions(markings, places, by_date=together) for places in by_speaker.values()]
        result[side] = tuple(own if together else sorted((s,) for voice in own for s in voice))
    return result


def _sessions(markings: Sequence[Snapshot], places: Sequence[int], *, by_date: bool) -> Voice:
    """Recordings of one day say less than those of two, so they never count as two sessions."""
    found: list[tuple[set[tuple[str, str]], list[int]]] = []
    for place in places:
        attributes = markings[place].attributes
        names = ("session", "date") if by_date else ("session",)
        keys = {(name, label_key(attributes[name])) for name in names if attributes.get(name)}
        joined = [each for each in found if each[0] & keys]
        found = [each for each in found if not each[0] & keys]
        members = sorted([place, *(n for _, own in joined for n in own)])
        found.append((keys.union(*(own for own, _ in joined)), members))
    return tuple(sorted(tuple(members) for _, members in found))


def divided(voice: Voice, speech_s: Sequence[float], *, combines: bool) -> list[Voice]:
    """How it is compared: whole, if trials can mirror that, or else session by session.

    A combination is validated at its shortest session's amount, so unequal ones stay apart.
    """
    held = [sum(speech_s[place] for place in session) for session in voice]
    if combines and max(held) <= STEP * min(held):
        return [voice]
    return [(session,) for session in voice]


def sessions_of(
    voice: Iterable[Iterable[Snapshot]], path_of: Callable[[str], Path]
) -> list[Recording]:
    """As the pipeline takes them. `path_of` finds a file by its hash."""
    return [one_session([p.recording(path_of(p.sha256)) for p in parts]) for parts in voice]


def controls_of(controls: Iterable[Snapshot], path_of: Callable[[str], Path]) -> list[Recording]:
    """As the pipeline takes them."""
    return [replace(c.recording(path_of(c.sha256)), speaker=c.speaker) for c in controls]
