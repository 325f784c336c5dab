"""Which exhibits may be compared: no audio twice, and none from the population (rule 1)."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import combinations, product

from voicecase.engine.audio.fingerprint import Fingerprint, find_copies
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import System
from voicecase.pipeline.checks.population import in_units
from voicecase.pipeline.design import MIN_SHARE_OF_AMOUNT
from voicecase.pipeline.recording import Recording, Side, session_name
from voicecase.pipeline.speech.exhibits import exhibit_fingerprint
from voicecase.pipeline.speech.utterances import Utterance

_BATCH = 200


def require_different(
    exhibits: Mapping[int, Recording], copies: Container[tuple[int, int]]
) -> None:
    """`copies` has the numbers of the exhibits that hold the same audio, the lower first."""
    for (n, one), (m, other) in combinations(sorted(exhibits.items()), 2):
        if {p.sha256 for p in one.parts} & {p.sha256 for p in other.parts} or (n, m) in copies:
            raise Refusal(
                f"{one.title} and {other.title} are the same recording, or one is a copy of the "
                "other. An LR is validated only for recordings from different sessions, so each "
                "exhibit must be a recording of its own."
            )


def require_other_sessions(questioned: Sequence[Recording], known: Sequence[Recording]) -> None:
    """Rule 2: two parts of one session sound more alike than any validation allows for."""
    for one, other in product(
        *([p for each in own for p in each.parts] for own in (questioned, known))
    ):
        if session_name(one) and session_name(one) == session_name(other):
            raise Refusal(
                f"{one.name} and {other.name} are said to be parts of one session. An LR is "
                "validated only for recordings from different sessions."
            )


def require_combinable(recordings: Sequence[Recording]) -> None:
    """A validation combines different sessions, which say more than two parts of one do."""
    for one, other in combinations(recordings, 2):
        if (date := one.attributes.get("date")) and date == other.attributes.get("date"):
            raise Refusal(
                f"{one.name} and {other.name} are both from {date}, and only recordings from "
                "different days can be combined. Use one of them, or get an LR for each."
            )


def require_outside_population(
    exhibits: Sequence[Recording],
    population_sha256s: Container[str | None],
    *,
    copied: bool = False,
) -> None:
    """`copied` is whether their audio is known to be there, in another file."""
    for exhibit in exhibits:
        if copied or any(part.sha256 in population_sha256s for part in exhibit.parts):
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
    like: Mapping[Side, Sequence[Recording]], fingerprints: Mapping[Utterance, Fingerprint]
) -> None:
    """No exhibit may be in the population as another file: trimmed, spliced or re-encoded."""
    exhibits = [each for recordings in like.values() for each in recordings]
    if not exhibits:
        return
    utterances = list({utterance.source: utterance for utterance in fingerprints}.values())
    own = [exhibit_fingerprint(each) for each in exhibits]
    for exhibit, place in population_copies(own, [fingerprints[t] for t in utterances]).items():
        copy = utterances[place].recording
        raise copy_refusal(exhibits[exhibit], copy.name, copy.speaker)


def copy_refusal(exhibit: Recording, copy_name: str, speaker: str) -> Refusal:
    """For an exhibit that holds a population recording's audio."""
    return Refusal(
        f"{exhibit.name} holds the same audio as the population's {copy_name}. The speakers of a "
        "case must be outside the population: validate again with a selection that leaves out "
        f"{speaker}."
    )


def require_measurable(
    exhibit: Recording, systems: Sequence[System], amounts: Sequence[float]
) -> None:
    """It holds the least that each system can measure."""
    for system, amount in zip(systems, amounts, strict=True):
        if amount < system.minimum_amount():
            raise Refusal(
                f"{exhibit.title} has {in_units(amount, system)}, and needs at least "
                f"{system.minimum_amount():g}. Mark more speech. {system.amount_hint()}".strip()
            )


def require_validated_amount(
    exhibit: Recording,
    side: Side,
    systems: Sequence[System],
    held: Sequence[float],
    validated: Sequence[float],
) -> None:
    """Rule 5: it holds most of the amount that each system was validated for."""
    for system, own, amount in zip(systems, held, validated, strict=True):
        if own < max(MIN_SHARE_OF_AMOUNT * amount, system.minimum_amount()):
            raise Refusal(
                f"{exhibit.title} has {in_units(own, system)}; this validation is for "
                f"{round(amount, 1):g} on the {side} side, and needs at least "
                f"{MIN_SHARE_OF_AMOUNT:.0%} of that. Mark more speech, or validate for a smaller "
                f"amount. {system.amount_hint()}".strip()
            )
