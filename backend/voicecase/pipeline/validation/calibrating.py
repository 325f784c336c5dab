"""From a validation's scores to its calibrations, and to the trials that it is judged by."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from voicecase.engine.arrays import Arrays, Floats, Ints, Texts
from voicecase.engine.calibration.bounds import elub
from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.calibration.model import Calibration, calibrate
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.evidence.sharing import (
    INFERRED_MARGIN,
    Degree,
    Sharing,
    cautious_log10_lr,
    held_back,
    strangeness_margin,
)
from voicecase.engine.run import Run
from voicecase.engine.validation.results import Interval
from voicecase.engine.validation.trials import SpeakerPairs, Trials
from voicecase.pipeline.validation.shared_trials import Arranged, Arrangements

_SPEAKERS_FOR_STRANGENESS = 20
"""How much a shared channel raises a score shows partly in how strange it makes the recordings.
With this many test speakers, the shared calibration learns that too."""
_KINDS = ("separate", "shared")


@dataclass(frozen=True)
class Scores:
    """All that a validation's conclusions follow from. Its archive holds them."""

    pairs: SpeakerPairs
    values: Floats
    """(trials, systems)"""
    arrangements: Arrangements | None
    inferred: bool

    @property
    def margin(self) -> float:
        return INFERRED_MARGIN if self.inferred else 0

    def arrays(self) -> Arrays:
        """With speakers as numbers."""
        arrays = {
            "trial_speakers": np.array(self.pairs.speaker_numbers, np.int32),
            "trial_scores": self.values,
        }
        for kind in _KINDS if self.arrangements else ():
            own = vars(getattr(self.arrangements, kind))
            arrays |= {f"{kind} {name}": np.array(values) for name, values in own.items()}
        return arrays

    @classmethod
    def of(cls, arrays: Arrays, sharing: Arrays, *, inferred: bool) -> Self:
        def arranged(kind: str) -> Arranged:
            own = (arrays[f"{kind} {name}"] for name in ("places", "scores", "strangeness"))
            return Arranged(next(own), next(own), next(own), Degree(*arrays[f"{kind} degree"]))

        pairs = SpeakerPairs(*arrays["trial_speakers"].astype("U7"))
        both = Arrangements(sharing, *map(arranged, _KINDS)) if sharing else None
        return cls(pairs, arrays["trial_scores"], both, inferred)


@dataclass(frozen=True)
class Calibrated:
    """Cross-validated trials, and the calibrations that a case gets."""

    trials: Trials
    places: Ints
    """Which of the protocol's trials each one is."""
    scores: Floats
    calibration: Calibration
    shared_calibration: Calibration | None = None


def calibrated(
    scores: Scores,
    systems: Sequence[int],
    settings: CalibrationSettings,
    sharing: Sharing | None,
    run: Run,
) -> Calibrated:
    """For some of the systems, judged on each arrangement that `sharing` leaves open."""
    pairs, both = scores.pairs, scores.arrangements

    def among(places: Ints) -> tuple[Texts, Texts]:
        return pairs.questioned_speaker[places], pairs.known_speaker[places]

    if both is None:
        values, every = scores.values[:, systems], np.arange(len(scores.values))
        log10_lr = held_back(cross_validated_log10_lr(values, pairs, settings, run), scores.margin)
        return Calibrated(
            Trials(*among(every), log10_lr), every, values, calibrate(values, pairs, settings)
        )

    kinds = {"separate": both.separate, "shared": both.shared}
    judged = kinds.get(sharing or "") or Arranged.joined(list(kinds.values()))
    extras = None if len(pairs.speakers) >= _SPEAKERS_FOR_STRANGENESS else 0

    def fitted(on: Arranged, extras: int | None) -> tuple[Floats, Calibration]:
        def inputs(of: Arranged) -> tuple[Floats, SpeakerPairs]:
            columns = np.hstack([of.scores[:, systems], of.strangeness[:, :extras]])
            return columns, SpeakerPairs(*among(of.places))

        log10_lr = cross_validated_log10_lr(*inputs(on), settings, run, applied_to=inputs(judged))
        return log10_lr, calibrate(*inputs(on), settings).with_spreads_of(on.scores[:, systems])

    separate, calibration = fitted(both.separate, 0)
    shared, shared_calibration = fitted(both.shared, extras)
    margins = scores.margin + strangeness_margin(both.model, judged.strangeness, judged.degree)
    log10_lr = held_back(cautious_log10_lr(separate, shared, judged.degree), margins)
    trials = Trials(*among(judged.places), log10_lr)
    return Calibrated(
        trials, judged.places, judged.scores[:, systems], calibration, shared_calibration
    )


def concluded(
    scores: Scores, settings: CalibrationSettings, sharing: Sharing | None, run: Run
) -> tuple[Calibrated, Interval | None]:
    """For all the systems together, with the bounds of any shared trials by themselves."""
    every = range(scores.values.shape[1])
    fused = calibrated(scores, every, settings, sharing, run)
    if scores.arrangements is None:
        return fused, None
    shared = fused if sharing == "shared" else calibrated(scores, every, settings, "shared", run)
    return fused, elub(shared.trials)
