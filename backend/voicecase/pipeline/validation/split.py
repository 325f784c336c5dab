"""Sharing one population between the two sides, and between training and test."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.validation.protocol import ADVISED_TEST_SPEAKERS, MIN_TEST_SPEAKERS

_AMPLE_TEST_SPEAKERS = 100


def on_their_sides(
    recordings: Sequence[Recording], attribute: str, values: Mapping[Side, str]
) -> list[Recording]:
    """The recordings that can serve on a side, each confined to the sides that it can.

    A side takes those with its value of the attribute, or any if that is empty.
    """
    result = []
    for recording in recordings:
        own = label_key(recording.attributes.get(attribute, ""))
        sides = [
            side
            for side in SIDES
            if recording.side in (None, side) and label_key(values[side]) in ("", own)
        ]
        if sides:
            result.append(replace(recording, side=sides[0] if len(sides) == 1 else None))
    return result


def split_speakers(
    recordings: Sequence[Recording], *, test_speakers: int | None = None, sessions: int = 2
) -> tuple[list[Recording], list[Recording]]:
    """The training recordings and the test recordings.

    Only a speaker with that many sessions, and some for each side, can test. Unless a number is
    given, half of those do, or up to 60% to reach the advised number. The choice follows from the
    speakers' names alone, so there is no seed to shop with.
    """
    heard: dict[str, list[Recording]] = defaultdict(list)
    for recording in recordings:
        heard[recording.speaker].append(recording)
    able = [
        speaker
        for speaker, own in heard.items()
        if len({recording.session for recording in own}) >= sessions
        and all(any(recording.side in (side, None) for recording in own) for side in SIDES)
    ]
    if test_speakers is None:
        reach = min(ADVISED_TEST_SPEAKERS, len(able) * 3 // 5)
        test_speakers = min(max(len(able) // 2, reach, MIN_TEST_SPEAKERS), _AMPLE_TEST_SPEAKERS)
    tested = set(sorted(able, key=key_of)[:test_speakers])
    return (
        [recording for recording in recordings if recording.speaker not in tested],
        [recording for recording in recordings if recording.speaker in tested],
    )
