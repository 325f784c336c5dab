"""What a design would do, from its recordings' descriptions alone."""

from collections.abc import Sequence

from voicecase.engine.errors import Refusal
from voicecase.pipeline.checks.design import design_warnings, require_sound
from voicecase.pipeline.design import Design
from voicecase.pipeline.results import Counts, Preview
from voicecase.pipeline.speech.utterances import Utterance, by_fold, utterances_of
from voicecase.pipeline.validation.protocol import Protocol, plan_trials


def planned(design: Design) -> tuple[list[Utterance], Protocol]:
    """Its training utterances and its trials, if every recording proves usable."""
    test = utterances_of(design.test, design.conditions, for_training=False)
    protocol = plan_trials(test, design.paired_by, design.combined)
    return utterances_of(design.train, design.conditions, for_training=True), protocol


def preview(design: Design) -> Preview:
    """Its counts and warnings, or why it cannot be run. No audio is read."""
    train, protocol, refusal = list[Utterance](), plan_trials([], (), {}), None
    try:
        train, protocol = planned(design)
        require_sound(design, train, protocol)
    except Refusal as error:
        refusal = str(error)
    warnings = () if refusal else design_warnings(design.test, design.paired_by, protocol)
    return Preview(counts=counts_of(train, protocol), warnings=warnings, refusal=refusal)


def counts_of(train: Sequence[Utterance], protocol: Protocol) -> Counts:
    """Of speakers, recordings and trials."""
    folds = len(by_fold(train))
    return Counts(
        train_speakers=len({utterance.recording.speaker for utterance in train}),
        train_recordings=len({utterance.source for utterance in train}),
        test_speakers=len(protocol.pairs.speakers),
        test_speakers_with_two_sessions=protocol.repeated_speakers,
        questioned_recordings=len(protocol.utterances["questioned"]),
        known_recordings=len(protocol.utterances["known"]),
        same_trials=int(protocol.pairs.same.sum()),
        different_trials=int((~protocol.pairs.same).sum()),
        distinct=protocol.distinct(),
        folds=folds if folds > 1 else None,
    )
