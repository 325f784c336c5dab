"""From a validation's scores to its calibrations, and to the trials that it is judged by."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecase.engine.arrays import Floats, Ints
from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.calibration.model import Calibration, calibrate
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.evidence.sharing import (
    INFERRED_MARGIN,
    Sharing,
    cautious_log10_lr,
    held_back,
    strangeness_margin,
)
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import ScoredTrials, SpeakerPairs
from voicecase.pipeline.protocol import Protocol
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.scoring import Scored
from voicecase.pipeline.shared_trials import Arranged

_SPEAKERS_FOR_STRANGENESS = 20
"""How much a shared channel raises a score shows partly in how strange it makes the recordings.
With this many test speakers, the shared calibration learns that too."""


@dataclass(frozen=True)
class Calibrated:
    trials: ScoredTrials
    calibration: Calibration
    shared_calibration: Calibration | None = None


def margin_of(scored: Scored) -> float:
    return INFERRED_MARGIN if scored.inferred else 0


def calibrated(
    scored: Scored,
    systems: Sequence[int],
    settings: CalibrationSettings,
    sharing: Sharing | None,
    run: Run,
) -> Calibrated:
    """For some of the systems, judged on each arrangement that `sharing` leaves open."""
    protocol, both = scored.protocol, scored.arrangements
    margin = margin_of(scored)
    if both is None:
        scores, pairs = scored.scores[:, systems], protocol.pairs
        log10_lr = cross_validated_log10_lr(scores, pairs, settings, run)
        trials = _named(protocol, np.arange(len(scores)), scores, held_back(log10_lr, margin))
        return Calibrated(trials, calibrate(scores, pairs, settings))

    kinds = {"separate": both.separate, "shared": both.shared}
    judged = kinds.get(sharing or "") or Arranged.joined(list(kinds.values()))
    extras = None if len(protocol.pairs.speakers) >= _SPEAKERS_FOR_STRANGENESS else 0

    def fitted(on: Arranged, extras: int | None) -> tuple[Floats, Calibration]:
        def inputs(of: Arranged) -> tuple[Floats, SpeakerPairs]:
            columns = np.hstack([of.scores[:, systems], of.strangeness[:, :extras]])
            return columns, _pairs(protocol, of.places)

        log10_lr = cross_validated_log10_lr(*inputs(on), settings, run, applied_to=inputs(judged))
        return log10_lr, calibrate(*inputs(on), settings).with_spreads_of(on.scores[:, systems])

    separate, calibration = fitted(both.separate, 0)
    shared, shared_calibration = fitted(both.shared, extras)
    margins = margin + strangeness_margin(both.model, judged.strangeness, judged.degree)
    log10_lr = held_back(cautious_log10_lr(separate, shared, judged.degree), margins)
    trials = _named(protocol, judged.places, judged.scores[:, systems], log10_lr)
    return Calibrated(trials, calibration, shared_calibration)


def _pairs(protocol: Protocol, places: Ints) -> SpeakerPairs:
    pairs = protocol.pairs
    return SpeakerPairs(pairs.questioned_speaker[places], pairs.known_speaker[places])


def _named(protocol: Protocol, places: Ints, scores: Floats, log10_lr: Floats) -> ScoredTrials:
    """A fusion's score is its cross-validated natural log LR."""
    pairs = _pairs(protocol, places)
    questioned, known = (np.array(protocol.names(s))[protocol.chosen[s][places]] for s in SIDES)
    fused = scores[:, 0] if scores.shape[1] == 1 else log10_lr * np.log(10)
    return ScoredTrials(
        pairs.questioned_speaker, pairs.known_speaker, log10_lr, questioned, known, fused
    )
