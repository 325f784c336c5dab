"""What a case's recordings must be before they are validated for or compared."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from voicecase.engine.arrays import Ints
from voicecase.engine.audio.fingerprint import find_copies, fingerprint
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import Speech, System
from voicecase.pipeline.recording import Recording, Side
from voicecase.pipeline.screening import in_units
from voicecase.pipeline.takes import Take
from voicecase.pipeline.workspace import Workspace

Exhibit = tuple[Side, Recording, Speech]


def read_exhibits(
    questioned: Sequence[Recording], known: Sequence[Recording], workspace: Workspace
) -> list[Exhibit]:
    """Their speech, which is never cached. No audio may be there twice."""
    if not questioned or not known:
        raise Refusal("A comparison needs a questioned recording and a known recording.")
    sides: dict[Side, Sequence[Recording]] = {"questioned": questioned, "known": known}
    takes = [
        Take(recording, side) for side, recordings in sides.items() for recording in recordings
    ]
    with workspace.running() as run:
        heard = list(run.map(lambda take: take.speech({}), takes, "Reading the exhibits"))
        copies = find_copies(list(run.map(_fingerprint, list(zip(takes, heard, strict=True)))))
    for take, speech in zip(takes, heard, strict=True):
        if not speech.active.any():
            raise Refusal(
                f"{take.recording.name} has 0 s of speech: it is silent, or holds only a steady "
                "sound. Check its channel and its marked regions."
            )
    for (n, one), (m, other) in combinations(enumerate(takes), 2):
        if one.recording.sha256 == other.recording.sha256 or (n, m) in copies:
            raise Refusal(
                f"{one.recording.name} and {other.recording.name} are the same recording, or one "
                "is a copy of the other. An LR is validated only for recordings from different "
                "sessions, so each exhibit must be a recording of its own."
            )
    listed = [side for side, recordings in sides.items() for _ in recordings]
    return list(zip(listed, [*questioned, *known], heard, strict=True))


def _fingerprint(exhibit: tuple[Take, Speech]) -> Ints:
    """Of the unmarked audio too: two parts of one recording are still one session."""
    take, speech = exhibit
    if take.recording.regions is None:
        return fingerprint(speech.waveform)
    return whole_fingerprint(take.recording)


def whole_fingerprint(recording: Recording) -> Ints:
    return fingerprint(Take(replace(recording, regions=None), None).read(8000))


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
    exhibits: Sequence[Recording], population_sha256s: Sequence[str]
) -> None:
    for exhibit in exhibits:
        if exhibit.sha256 in population_sha256s:
            raise Refusal(
                f"{exhibit.name} is itself one of the population's recordings. The speakers of a "
                "case must be outside the population: validate again without that speaker."
            )
