"""A validation's trials in both arrangements: through separate channels, and a shared one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from voicecase.engine.arrays import Arrays, Floats, Ints
from voicecase.engine.evidence import sharing
from voicecase.engine.evidence.profile import stacked
from voicecase.engine.evidence.sharing import Degree, Sharing
from voicecase.engine.run import Run
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.corpus import Corpus
from voicecase.pipeline.validation.protocol import Protocol
from voicecase.pipeline.validation.training import Trained, strangeness


@dataclass(frozen=True)
class Arranged:
    """The scores of trials in one arrangement."""

    places: Ints
    """Which of the protocol's trials each one is."""
    scores: Floats
    strangeness: Floats
    """The mean of its two sides'."""
    degree: Degree
    """Of sharing, as the trial's own recordings show it."""

    @classmethod
    def joined(cls, parts: Sequence["Arranged"]) -> "Arranged":
        return cls(
            np.concatenate([each.places for each in parts]),
            np.concatenate([each.scores for each in parts]),
            np.concatenate([each.strangeness for each in parts]),
            Degree(*np.concatenate([each.degree for each in parts], axis=1)),
        )


@dataclass(frozen=True)
class Arrangements:
    """The trials through separate channels, and through shared ones."""

    model: Arrays
    """For `sharing.degree` and its margin, and whether the shared trials seem shared by it."""
    separate: Arranged
    shared: Arranged


def arrange(
    protocol: Protocol,
    twins: Mapping[Utterance, Utterance],
    corpus: Corpus,
    trained: Sequence[Trained],
    stated: Sharing,
    run: Run,
) -> Arrangements:
    """Score a protocol's trials in both arrangements."""

    def profiles(utterances: Sequence[Utterance]) -> Arrays:
        return stacked([corpus.facts[utterance][0].profile for utterance in utterances])

    def channels(utterances: Sequence[Utterance]) -> Ints:
        return np.array(
            [utterance.simulated and utterance.simulated.equipment for utterance in utterances]
        )

    def arranged(
        questioned: Sequence[Utterance], known: Sequence[Utterance], shared: bool
    ) -> Arranged:
        one_channel = np.equal.outer(channels(questioned), channels(known))
        [places] = np.nonzero((protocol.trial_scores(one_channel) == 1) == shared)
        scores = [each.score(questioned, known, corpus.for_test, run) for each in trained]
        degree = sharing.degree(model, profiles(questioned), profiles(known), stated)
        one, other = (
            strangeness(
                trained,
                [each.represent(utterances, corpus.for_test, run) for each in trained],
                side,
            )
            for utterances, side in zip((questioned, known), SIDES, strict=True)
        )
        return Arranged(
            places,
            protocol.trial_scores(np.stack(scores, axis=-1))[places],
            protocol.trial_scores((one[:, None] + other) / 2)[places],
            Degree(*(protocol.trial_scores(each)[places] for each in degree)),
        )

    questioned, known = own = [protocol.utterances[side] for side in SIDES]
    heard_as_known, heard_as_questioned = others = [
        [twins[t] for t in utterances] for utterances in own
    ]
    sides = [[*utterances, *more] for utterances, more in zip(own, others, strict=True)]
    model = sharing.learn(
        [(profiles(s), channels(s), np.array([t.recording.speaker for t in s])) for s in sides]
    )
    shared = arranged(questioned, heard_as_questioned, True), arranged(heard_as_known, known, True)
    joined = Arranged.joined(shared)
    # A population whose two sides differ keeps that difference under any simulated channel.
    realised = np.array(joined.degree.least.mean() >= 0.5)
    model = {
        **model,
        "realised": realised,
        "strangeness": sharing.strangeness_scale(joined.strangeness),
    }
    return Arrangements(model, arranged(questioned, known, False), joined)
