"""Learning the check for a second voice, and putting the population's own recordings through it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from voicecase.engine.arrays import Arrays
from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.diarisation import moments
from voicecase.engine.diarisation.splitting import Split
from voicecase.engine.run import Run
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.checks.voices import at_times
from voicecase.pipeline.recording import Side
from voicecase.pipeline.results import Exclusion
from voicecase.pipeline.speech.second_voice import VoiceCheck, spans_of, usual_of
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.measuring import Measurer
from voicecase.pipeline.validation.scoring import Scored

_MOST_TRAINED, _MOST_TESTED, _LEAST = 300, 80, 10
_POPULATION_LIMIT, _POPULATION_WORTH_SCORING = 4.0, 2.0
"""Stricter than for an exhibit, since hundreds of recordings are checked."""
_STAGE = "Listening for second voices"

Item = TypeVar("Item")


def voice_check(scored: Scored, side: Side, run: Run) -> VoiceCheck | None:
    """For one side. None where too few recordings have enough speech."""
    corpus = scored.corpus
    training = _spread([u for u in scored.train if u.side in (None, side)], _MOST_TRAINED)

    def train() -> Arrays:
        measured = list(filter(None, run.map(corpus.for_training.moments, training)))
        return moments.train(measured, run) if len(measured) >= _LEAST else {}

    if not (model := _remembered(corpus.for_training, training, "moments", train)):
        return None
    check, measurer = VoiceCheck(model, scored.trained), corpus.for_test

    def scored_parts(utterance: Utterance) -> Arrays:
        own = measurer.moments(utterance)
        return _scored(check, measurer, utterance, check.split(own), run) if own else {}

    def test() -> Arrays:
        rows = [each["measures"] for each in run.map(scored_parts, tested, _STAGE) if each]
        return {"usual": usual_of(np.array(rows))} if len(rows) >= _LEAST else {}

    tested = _spread(scored.protocol.utterances[side], _MOST_TESTED)
    usual = _remembered(measurer, tested, check.key, test)
    speakers = np.array(len({each.recording.speaker for each in tested}))
    return replace(check, model={**model, **usual, "speakers": speakers}) if usual else None


def doubted(scored: Scored, checks: Mapping[Side, VoiceCheck], run: Run) -> tuple[Exclusion, ...]:
    """The population's recordings that may hold a second voice, each with where."""
    found: dict[str, list[Segment]] = {}
    heard: set[str] = set()
    for side, check in checks.items():
        training = [u for u in scored.train if u.side in (None, side) and u.key not in heard]
        heard |= {each.key for each in training}
        for measurer, utterances in (
            (scored.corpus.for_training, training),
            (scored.corpus.for_test, scored.protocol.utterances[side]),
        ):
            for utterance, spans in _with_second_voice(check, measurer, utterances, run):
                found.setdefault(utterance.recording.name, []).extend(spans)
    return tuple(
        Exclusion(name=name, reason=at_times(merged(found[name]))) for name in sorted(found)
    )


def _with_second_voice(
    check: VoiceCheck, measurer: Measurer, utterances: Sequence[Utterance], run: Run
) -> list[tuple[Utterance, list[Segment]]]:
    def strength(utterance: Utterance) -> float:
        own = measurer.moments(utterance)
        return check.split(own).strength if own else -np.inf

    def strengths() -> Arrays:
        return {"strengths": np.array(list(run.map(strength, utterances, _STAGE)))}

    def second_voice(utterance: Utterance) -> list[Segment]:
        own = _scored(check, measurer, utterance, check.split(measurer.moments(utterance)), run)
        if check.oddness(own["measures"]) <= _POPULATION_LIMIT:
            return []
        return [
            Segment(utterance.in_file(a), utterance.in_file(b)) for a, b in own["spans_s"].tolist()
        ]

    every = _remembered(measurer, utterances, ("strengths", check.key), strengths)["strengths"]
    odd = [
        utterance
        for utterance, own in zip(utterances, every, strict=True)
        if check.stands_out(own, _POPULATION_WORTH_SCORING)
    ]
    return [pair for pair in zip(odd, run.map(second_voice, odd), strict=True) if pair[1]]


def _scored(
    check: VoiceCheck, measurer: Measurer, utterance: Utterance, split: Split, run: Run
) -> Arrays:
    def compute() -> Arrays:
        speech = measurer.heard(utterance)
        return {
            "measures": check.measures(speech, split, replace(run, threads=1)),
            "spans_s": np.array([each[:2] for each in spans_of(split.other, speech)]),
        }

    return measurer.shelf(utterance).remember(
        key_of(measurer.moments_key(utterance), check.key), compute
    )


def _remembered(
    measurer: Measurer, utterances: Sequence[Utterance], key: object, compute: Callable[[], Arrays]
) -> Arrays:
    shelf = measurer.cache.of_recordings(sha256 for each in utterances for sha256 in each.sha256s)
    return shelf.remember(key_of(list(map(measurer.moments_key, utterances)), key), compute)


def _spread(items: Sequence[Item], most: int) -> list[Item]:
    return [items[n * len(items) // min(most, len(items))] for n in range(min(most, len(items)))]
