"""Looking for a second voice in one recording's speech (rule 13).

A light model finds the division that is most like two voices. The validated systems then score one
part against the other. Both are held against what the validation's own test recordings give.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, stdtrit

from voicecase.engine.arrays import Arrays, Floats, Mask
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.speech import FRAME_S, speech_segments
from voicecase.engine.diarisation import moments
from voicecase.engine.diarisation.splitting import Split, best_split
from voicecase.engine.progress import silent
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech
from voicecase.pipeline.validation.training import Trained

VERSION = 1
_LIMIT, _LIMIT_WITH_NETWORK = 2.2, 2.7
"""In standard deviations of the test recordings, as chosen on training speakers. A network sets two
voices further apart, and so can afford fewer false alarms."""
_WORTH_SCORING = 0.0
"""A split that stands out less is not put to the systems."""
_MOST_SCORED = 20  # moments of each part


@dataclass(frozen=True)
class VoiceCheck:
    """A model of moments, with the `usual` mean and spread of each measure and of their sum."""

    model: Arrays
    trained: Sequence[Trained]

    @property
    def key(self) -> object:
        """Stands for all that its measures depend on."""
        return VERSION, self.model["spreads"], [each.digest for each in self.trained]

    @property
    def _limit(self) -> float:
        """Widened as Student's t widens it, where few speakers showed what is usual."""
        limit = _LIMIT_WITH_NETWORK if any(t.system.assets() for t in self.trained) else _LIMIT
        count = max(4, int(self.model["speakers"]))
        return float(stdtrit(count - 1, ndtr(limit)) * np.sqrt(1 + 1 / count))

    def split(self, measured: Arrays) -> Split:
        """From `moments.measure`."""
        return best_split(moments.vectors(self.model, measured), self.model["spreads"])

    def measures(self, speech: Speech, split: Split, run: Run) -> Floats:
        """The split's strength, and then how unlike each system finds its parts."""
        run, parts = replace(run, progress=silent), []
        for part in (~split.other, split.other):
            kept = part & (part.cumsum() <= _MOST_SCORED)
            parts.append(speech.only(moments.frames_of(kept, speech.active)))
        found = [split.strength]
        for each in self.trained:
            if each.system.unit == "seconds":
                measured = [each.system.measure(part, for_training=False) for part in parts]
                one, other = each.represent_pieces(measured, run)
                found.append(-each.compare([one], [other], run).item())
        return np.array(found)

    def stands_out(self, strength: float, by: float = _WORTH_SCORING) -> bool:
        """Whether a split does, by the light model alone."""
        mean, spread = self.model["usual"][:, 0]
        return bool(strength > mean + by * spread)

    def oddness(self, measures: Floats) -> float:
        """In standard deviations of the test recordings."""
        usual = self.model["usual"]
        return float((_summed(measures, usual[:, :-1]) - usual[0, -1]) / usual[1, -1])

    def other_voice(self, speech: Speech, run: Run) -> tuple[Segment, ...] | None:
        """Where it is, if there is one. None if there is too little speech to tell."""
        if not (measured := moments.measure(speech)):
            return None
        split = self.split(measured)
        if (
            self.stands_out(split.strength)
            and self.oddness(self.measures(speech, split, run)) > self._limit
        ):
            return spans_of(split.other, speech)
        return ()


def usual_of(measures: Floats) -> Floats:
    """From a row for each test recording. The oddest few may well hold two voices."""

    def of(values: Floats) -> Floats:
        low, high = np.quantile(values, [0.05, 0.93], axis=0)
        kept = np.clip(values, low, high)
        return np.array([kept.mean(axis=0), 1.12 * kept.std(axis=0) + 1e-6])

    return np.column_stack([usual := of(measures), of(_summed(measures, usual))])


def _summed(measures: Floats, usual: Floats) -> Floats:
    """The light model counts as much as all the systems together."""
    standard = (measures - usual[0]) / usual[1]
    return standard[..., 0] + standard[..., 1:].sum(axis=-1) / max(1, standard.shape[-1] - 1)


def spans_of(chosen: Mask, speech: Speech) -> tuple[Segment, ...]:
    """The times of each run of moments, with the pauses in it."""
    frames = np.flatnonzero(speech.active)
    own = speech_segments(moments.frames_of(chosen, speech.active)[frames])
    ends = ((round(each.start_s / FRAME_S), round(each.end_s / FRAME_S) - 1) for each in own)
    times_s = speech.start_s + frames * FRAME_S
    return tuple(Segment(float(times_s[a]), float(times_s[b]) + FRAME_S) for a, b in ends)
