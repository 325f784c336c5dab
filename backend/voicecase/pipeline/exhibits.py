"""What a case's recordings must be before they are validated for or compared."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from voicecase.engine.audio.fingerprint import Fingerprint, find_copies, fingerprint
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import Speech, System
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.screening import in_units
from voicecase.pipeline.takes import Take
from voicecase.pipeline.workspace import Workspace

Exhibit = tuple[Side, Recording, Speech]

_BATCH = 200


def read_exhibits(
    questioned: Sequence[Recording], known: Sequence[Recording], workspace: Workspace
) -> list[Exhibit]:
    """Their speech, which is never cached. No audio may be there twice."""
    if not questioned or not known:
        raise Refusal("A comparison needs a questioned recording and a known recording.")
    sides: list[Side] = [SIDES[0]] * len(questioned) + [SIDES[1]] * len(known)
    recordings = [*questioned, *known]
    takes = list(map(Take, recordings, sides))
    with workspace.running() as run:
        heard = list(run.map(exhibit_speech, takes, "Reading the exhibits"))
        both = list(zip(takes, heard, strict=True))
        copies = find_copies(list(run.map(lambda each: exhibit_fingerprint(*each), both)))
    require_different(dict(enumerate(recordings)), copies)
    return list(zip(sides, recordings, heard, strict=True))


def exhibit_speech(take: Take) -> Speech:
    speech = take.speech({})
    if not speech.active.any():
        raise Refusal(
            f"{take.recording.name} has 0 s of speech: it is silent, or holds only a steady "
            "sound. Check its channel and its marked regions."
        )
    return speech


def require_different(
    exhibits: Mapping[int, Recording], copies: Container[tuple[int, int]]
) -> None:
    """`copies` has the numbers of the exhibits that hold the same audio, the lower first."""
    for (n, one), (m, other) in combinations(sorted(exhibits.items()), 2):
        if one.sha256 == other.sha256 or (n, m) in copies:
            raise Refusal(
                f"{one.name} and {other.name} are the same recording, or one is a copy of the "
                "other. An LR is validated only for recordings from different sessions, so each "
                "exhibit must be a recording of its own."
            )


def exhibit_fingerprint(take: Take, speech: Speech) -> Fingerprint:
    """Of the unmarked audio too: two parts of one recording are still one session."""
    recording = take.recording
    found = (
        fingerprint(speech.waveform) if recording.regions is None else whole_fingerprint(recording)
    )
    return found if recording.decoding > 1 else Fingerprint(found.peaks)


def whole_fingerprint(recording: Recording) -> Fingerprint:
    return fingerprint(whole_audio(recording))


def whole_audio(recording: Recording) -> Waveform:
    return Take(replace(recording, regions=None), None).read(8000)


def amounts_of(
    systems: Sequence[System],
    questioned: Sequence[Recording],
    known: Sequence[Recording],
    workspace: Workspace,
) -> Mapping[Side, Mapping[str, float]]:
    """What to validate for: on each side, the least that any of its exhibits holds."""
    amounts: dict[Side, dict[str, float]] = {"questioned": {}, "known": {}}
    for side, recording, speech in read_exhibits(questioned, known, workspace):
        for system in systems:
            amount = system.amount(speech)
            if amount < system.minimum_amount():
                raise Refusal(
                    f"{recording.name} has {in_units(amount, system)}, and needs at least "
                    f"{system.minimum_amount():g}. Mark more speech. {system.amount_hint()}".strip()
                )
            amounts[side][system.name] = min(amount, amounts[side].get(system.name, amount))
    return amounts


def require_combinable(recordings: Sequence[Recording]) -> None:
    """A validation combines different sessions, which say more than two parts of one do."""
    for one, other in combinations(recordings, 2):
        if (date := one.attributes.get("date")) and date == other.attributes.get("date"):
            raise Refusal(
                f"{one.name} and {other.name} are both from {date}, and only recordings from "
                "different days can be combined. Use one of them, or get an LR for each."
            )


def require_outside_population(
    exhibits: Sequence[Recording], population_sha256s: Container[str], *, copied: bool = False
) -> None:
    """`copied` is whether their audio is known to be there, in another file."""
    for exhibit in exhibits:
        if copied or exhibit.sha256 in population_sha256s:
            raise Refusal(
                f"{exhibit.name} is itself one of the population's recordings, or a copy of one. "
                "The speakers of a case must be outside the population: validate again without "
                "that speaker."
            )


def population_copies(
    exhibits: Sequence[Fingerprint], population: Sequence[Fingerprint]
) -> dict[int, int]:
    """From fingerprints, the exhibits that hold a population recording's audio, and whose."""
    return dict(sorted(copies_among(exhibits, population), reverse=True))


def copies_among(
    exhibits: Sequence[Fingerprint], others: Sequence[Fingerprint]
) -> Iterator[tuple[int, int]]:
    """The places of each exhibit and other recording that hold the same audio."""
    for start in range(0, len(others), _BATCH):
        for one, other in find_copies([*exhibits, *others[start : start + _BATCH]]):
            if one < len(exhibits) <= other:
                yield one, start + other - len(exhibits)


def require_outside(
    like: Mapping[Side, Sequence[Recording]], fingerprints: Mapping[Take, Fingerprint]
) -> None:
    """No exhibit may be in the population as another file: trimmed, spliced or re-encoded."""
    exhibits = [each for recordings in like.values() for each in recordings]
    if not exhibits:
        return
    takes = list({take.source: take for take in fingerprints}.values())
    own = [whole_fingerprint(each) for each in exhibits]
    for exhibit, place in population_copies(own, [fingerprints[t] for t in takes]).items():
        copy = takes[place].recording
        raise copy_refusal(exhibits[exhibit], copy.name, copy.speaker)


def copy_refusal(exhibit: Recording, copy_name: str, speaker: str) -> Refusal:
    return Refusal(
        f"{exhibit.name} holds the same audio as the population's {copy_name}. The speakers of a "
        "case must be outside the population: validate again with a selection that leaves out "
        f"{speaker}."
    )
