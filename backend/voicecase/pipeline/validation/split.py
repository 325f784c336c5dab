"""Sharing one population between the two sides, and between training and test."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.validation.protocol import ADVISED_TEST_SPEAKERS, MIN_TEST_SPEAKERS

FOLDS = 3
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
    able = _able(recordings, sessions)
    if test_speakers is None:
        reach = min(ADVISED_TEST_SPEAKERS, len(able) * 3 // 5)
        test_speakers = min(max(len(able) // 2, reach, MIN_TEST_SPEAKERS), _AMPLE_TEST_SPEAKERS)
    tested = set(sorted(able, key=key_of)[:test_speakers])
    return (
        [recording for recording in recordings if recording.speaker not in tested],
        [recording for recording in recordings if recording.speaker in tested],
    )


def share_speakers(
    recordings: Sequence[Recording], *, sessions: int = 2
) -> tuple[list[Recording], list[Recording]]:
    """The default: a split, or a rotation where a split would leave too few to test.

    In a rotation every speaker who can test is given a fold, and is in both lists. One system is
    trained without each fold, and is tested on the trials within it. Sexes and languages are dealt
    evenly.
    """
    able, (train, test) = _able(recordings, sessions), split_speakers(recordings, sessions=sessions)
    if len({each.speaker for each in test}) >= ADVISED_TEST_SPEAKERS:
        return train, test
    kinds = {
        each.speaker: [label_key(each.attributes.get(n, "")) for n in ("sex", "gender", "language")]
        for each in sorted(recordings, key=lambda each: (each.session, each.sha256))
    }
    dealt = sorted(able, key=lambda speaker: (kinds[speaker], key_of(speaker)))
    folds = {speaker: place % FOLDS for place, speaker in enumerate(dealt)}
    everyone = [replace(each, fold=folds.get(each.speaker)) for each in recordings]
    return everyone, [each for each in everyone if each.fold is not None]


def can_combine(recordings: Sequence[Recording], sessions: int) -> bool:
    """Whether trials can take that many sessions, at no cost in test speakers that matters."""
    enough = min(ADVISED_TEST_SPEAKERS, len(_able(recordings, 2)))
    return len(_able(recordings, sessions)) >= enough


def _able(recordings: Sequence[Recording], sessions: int) -> list[str]:
    heard: dict[str, list[Recording]] = defaultdict(list)
    for recording in recordings:
        heard[recording.speaker].append(recording)
    return [
        speaker
        for speaker, own in heard.items()
        if len({recording.session for recording in own}) >= sessions
        and all(any(recording.side in (side, None) for recording in own) for side in SIDES)
    ]
