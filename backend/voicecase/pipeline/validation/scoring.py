"""From a design to the scores of its trials: measure, screen, train and score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from voicecase.pipeline.checks.design import require_sound
from voicecase.pipeline.checks.exhibits import require_outside
from voicecase.pipeline.checks.population import require_distinct_audio
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.speech.channels import Utterances, design_utterances
from voicecase.pipeline.speech.inferring import Inferred, infer_conditions, suited
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.calibrating import Scores
from voicecase.pipeline.validation.corpus import Corpus, share_of
from voicecase.pipeline.validation.preview import planned
from voicecase.pipeline.validation.protocol import Protocol, plan_trials
from voicecase.pipeline.validation.shared_trials import arrange
from voicecase.pipeline.validation.training import Trained, train
from voicecase.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Scored:
    """Trained systems, and their scores on a protocol's trials."""

    corpus: Corpus
    trained: Sequence[Trained]
    train: Sequence[Utterance]
    protocol: Protocol
    scores: Scores
    inferred: Mapping[Side, Inferred]


def lay_out(
    design: Design, workspace: Workspace
) -> tuple[Corpus, Utterances, dict[Side, Inferred]]:
    """Refuse what is unsound, infer the conditions, and give each utterance its channel."""
    require_sound(design, *planned(design))
    inferred = infer_conditions(design, workspace)
    design = suited(design, inferred)
    corpus = Corpus(
        design.systems, design.assets, design.amounts, workspace.cache, with_moments=True
    )
    return corpus, design_utterances(design, inferred), inferred


def prepare(design: Design, workspace: Workspace, part: int = 0, parts: int = 1) -> None:
    """Measure one share of the recordings into the cache. Workers each take a share."""
    corpus, utterances, _ = lay_out(design, workspace)
    with workspace.running() as run:
        corpus.measure(share_of(utterances.tested, part, parts), "test", run)
        corpus.measure(share_of(utterances.train, part, parts), "train", run)


def score(design: Design, workspace: Workspace) -> Scored:
    """Train the design's systems, and score its trials."""
    corpus, utterances, inferred = lay_out(design, workspace)
    twins = utterances.twins
    with workspace.running(design.seed) as run:
        corpus.measure(utterances.tested, "test", run)
        corpus.measure(utterances.train, "train", run)
        training, test = corpus.usable(utterances.train), corpus.usable(utterances.test, twins)
        protocol = plan_trials(test, design.paired_by, design.combined)
        with corpus.naming_exclusions():
            require_sound(design, training, protocol)
        require_distinct_audio({each: corpus.facts[each] for each in [*training, *test]})
        require_outside(design.like, {u: own[0].fingerprint for u, own in corpus.facts.items()})
        corpus.cut(protocol, [*test, *(twins[each] for each in test if twins)], run)

        trained = [train(each, training, corpus.for_training, run) for each in corpus.systems]
        if twins:
            both = arrange(protocol, twins, corpus, trained, design.sharing, run)
            scores = Scores(protocol.pairs, both.separate.scores, both, bool(inferred))
        else:
            sides = [protocol.utterances[side] for side in SIDES]
            matrices = (each.score(sides[0], sides[1], corpus.for_test, run) for each in trained)
            values = np.column_stack([protocol.trial_scores(each) for each in matrices])
            scores = Scores(protocol.pairs, values, None, bool(inferred))
    return Scored(corpus, trained, training, protocol, scores, inferred)
