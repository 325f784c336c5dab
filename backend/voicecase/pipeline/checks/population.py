"""Which recordings may be used: the rules on speakers, repeated audio and too little speech."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from voicecase.engine.audio.fingerprint import find_copies
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import System
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.results import Exclusion
from voicecase.pipeline.speech.utterances import PAST_LIMIT, Utterance, by_fold
from voicecase.pipeline.validation.measuring import Facts

MIN_TRAINING_SPEAKERS = 10
_TRAINING_START_S = 15


def in_units(amount: float, system: System) -> str:
    """An amount of speech in words. Seconds are rounded down."""
    if system.unit == "tokens":
        return f"{amount:g} token{'' if amount == 1 else 's'} for the {system.label} system"
    return f"{int(round(amount * 100) / 10) / 10} s of speech"


def some_of(names: Iterable[str]) -> str:
    """The first five, and a count of the rest."""
    ordered = sorted(set(names))
    return ", ".join(ordered[:5]) + (f" and {len(ordered) - 5} more" if len(ordered) > 5 else "")


def require_separate_speakers(train: Sequence[Recording], test: Sequence[Recording]) -> None:
    """Rule 1. A speaker is in both sets only with one fold, whose system they do not train."""
    folds = defaultdict(set)
    for recording in train:
        folds[label_key(recording.speaker)].add(recording.fold)
    both = [
        each.speaker
        for each in test
        if (own := folds.get(label_key(each.speaker))) and (each.fold is None or own != {each.fold})
    ]
    if both:
        raise Refusal(
            f"These speakers are in both the training set and the test set: {some_of(both)}. "
            "Test speakers must never train the system, so keep each speaker in one set."
        )


def require_enough_training(train: Sequence[Utterance]) -> None:
    """Rule 11, for each fold's system."""
    speakers = min(len({each.recording.speaker for each in own}) for own in by_fold(train))
    if speakers < MIN_TRAINING_SPEAKERS:
        raise Refusal(
            f"The training set has usable speech from {speakers} speakers, and needs at least "
            f"{MIN_TRAINING_SPEAKERS}. Add training speakers."
        )


def screen(
    facts: Mapping[Utterance, Sequence[Facts]], systems: Sequence[System]
) -> tuple[list[Utterance], list[Exclusion]]:
    """The utterances that every system can use, and the reason against each of the others."""
    usable, exclusions, seen = [], [], dict[object, Utterance]()
    for utterance, each in facts.items():
        recording = utterance.recording
        first = seen.setdefault(
            (recording.speaker, recording.session, utterance.side, each[0].digest), utterance
        )
        reasons = [
            f"It has {in_units(fact.available, system)}, and needs {system.minimum_amount():g}"
            f"{' s' if system.unit == 'seconds' else ''}. {system.amount_hint()}".strip()
            for system, fact in zip(systems, each, strict=True)
            if fact.available < system.minimum_amount()
        ]
        if first is not utterance:
            reasons.append(f"It repeats the audio of {first.recording.name}.")
        if reasons:
            where = f"In the simulated {utterance.side} condition: " if utterance.condition else ""
            exclusions.append(Exclusion(name=recording.name, reason=where + reasons[0]))
        else:
            usable.append(utterance)
    return usable, list(dict.fromkeys(exclusions))


def cut_short(facts: Mapping[Utterance, Sequence[Facts]]) -> list[Exclusion]:
    """An exclusion for each recording that has more audio than is read."""
    names = {utterance.recording.name for utterance, each in facts.items() if each[0].past_limit}
    return [Exclusion(name=name, reason=PAST_LIMIT) for name in sorted(names)]


def require_distinct_audio(facts: Mapping[Utterance, Sequence[Facts]]) -> None:
    """The same audio may not pose as two speakers, or as two sessions."""
    seen: dict[str, Utterance] = {}
    for utterance, each in facts.items():
        for identity in (utterance.source, each[0].digest):
            _require_one_session(seen.setdefault(identity, utterance), utterance, "the same audio")
    utterances = list({utterance.source: utterance for utterance in facts}.values())
    every = (facts[utterance][0] for utterance in utterances)
    # The start of a training recording is enough to find it in a test recording.
    peaks = [f.fingerprint if f.tested else f.fingerprint.start(_TRAINING_START_S) for f in every]
    for pair in find_copies(peaks):
        one, other = (utterances[place] for place in pair)
        if facts[one][0].tested or facts[other][0].tested:
            _require_one_session(one, other, "copies of the same audio")


def _require_one_session(one: Utterance, other: Utterance, relation: str) -> None:
    first, second = one.recording, other.recording
    if first.speaker != second.speaker:
        listed = f"under two speakers, {first.speaker} and {second.speaker}"
    elif first.session != second.session:
        listed = f"as two sessions of speaker {first.speaker}"
    else:
        return
    raise Refusal(
        f"{first.name} and {second.name} hold {relation}, but are listed {listed}. "
        "Remove one of them, or correct its speaker and session."
    )


def describe_exclusions(exclusions: Sequence[Exclusion]) -> str:
    """How many recordings were left out, with the first as an example."""
    count, first = len({each.name for each in exclusions}), exclusions[0]
    if count == 1:
        return f"{first.name} was left out, with its trials. {first.reason}"
    return (
        f"{count} recordings were left out, with their trials, such as {first.name}. {first.reason}"
    )
