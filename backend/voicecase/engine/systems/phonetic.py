"""What the phonetic systems share: labelled tokens, a vector for each, and MVKD."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any
from unicodedata import normalize

import numpy as np
from pydantic import Field, StringConstraints, field_validator

from voicecase.engine.arrays import Arrays, Floats, Ints
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.models.mvkd import Mvkd, train_mvkd
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech, System, TrainingSet

MAX_TOKEN_S = 2.0
"""Anything longer is not one speech sound."""

Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
Labels = Annotated[tuple[Label, ...], Field(min_length=1, max_length=50)]

_ROUNDING_S = 1e-6
_SIDES = "questioned", "known"


@dataclass(frozen=True)
class PhoneticModel(Parameters):
    """MVKD's background, and what the known condition adds to a token's features."""

    mvkd: Mvkd
    side_shift: Floats
    token_count: Ints


class PhoneticSystem(System[PhoneticModel]):
    """A system that measures labelled tokens, and counts its speech in them."""

    model_type = PhoneticModel
    unit = "tokens"

    labels: Labels
    """The spellings of one speech sound. Letter case counts, as it does in SAMPA."""
    min_duration_ms: float
    min_tokens: int = Field(2, ge=1, le=1000, description="The least that a recording must hold.")
    score_knee: float = Field(3, ge=0, le=1000)
    """Beyond this, ln LR is compressed, since MVKD overstates extremes. 0 turns that off."""

    @field_validator("labels", mode="before")
    @classmethod
    def _one_or_several(cls, labels: Any) -> Any:
        return (labels,) if isinstance(labels, str) else labels

    @abstractmethod
    def features(self, speech: Speech, tokens: Sequence[Segment]) -> Floats:
        """(tokens, features)"""

    def suits(self, token: Segment, speech: Speech) -> bool:
        """Whether the token has a label and a duration that this system uses."""
        least_s = self.min_duration_ms / 1000 - _ROUNDING_S
        return least_s <= token.duration_s <= MAX_TOKEN_S + _ROUNDING_S and any(
            normalize("NFC", token.label.strip()) == normalize("NFC", each) for each in self.labels
        )

    def tokens(self, speech: Speech) -> list[Segment]:
        """Those that suit, hold detected speech, and do not overlap the one before."""
        chosen: list[Segment] = []
        for token in (token for token in speech.tokens if self.suits(token, speech)):
            heard = speech.active[round(token.start_s / FRAME_S) : round(token.end_s / FRAME_S)]
            if heard.any() and not (chosen and token.start_s < chosen[-1].end_s - FRAME_S):
                chosen.append(token)
        return chosen

    def token_words(self) -> str:
        """What counts as a token, for messages."""
        *most, last = self.labels
        labels = f"{', '.join(most)} or {last}" if most else last
        return f"speech labelled {labels}, of {self.min_duration_ms:g} ms or more"

    def amount_hint(self) -> str:
        return f"A token is {self.token_words()}."

    def minimum_amount(self) -> float:
        return self.min_tokens

    def amount(self, speech: Speech) -> float:
        return len(self.tokens(speech))

    def cut(self, speech: Speech, amount: float) -> Speech:
        tokens = self.tokens(speech)
        if len(tokens) <= amount:
            return speech
        kept = tokens[: int(amount)]
        return replace(speech.between(0, kept[-1].end_s + FRAME_S), tokens=tuple(kept))

    def onsets_s(self, speech: Speech, amount: float) -> Floats:
        starts_s = np.array([token.start_s for token in self.tokens(speech)]) // FRAME_S * FRAME_S
        return np.maximum(starts_s[: max(1, len(starts_s) - int(amount) + 1)] - _ROUNDING_S, 0)

    def measuring_settings(self) -> object:
        return self.model_dump(exclude={"calibration", "score_knee"})

    def measure(self, speech: Speech, *, for_training: bool) -> Arrays:
        return {"tokens": self.features(speech, self.tokens(speech))}

    def train(self, training: TrainingSet, run: Run) -> PhoneticModel:
        recordings = [measurement["tokens"] for measurement in training.measurements]
        shift = _side_shift(recordings, training)
        moves = {"questioned": shift / 2, "known": -shift / 2}
        speakers: dict[str, list[Floats]] = {}
        for tokens, speaker, side in zip(
            recordings, training.speakers, training.sides, strict=True
        ):
            speakers.setdefault(speaker, []).append(tokens + moves.get(side, 0))
        mvkd = train_mvkd([np.concatenate(speakers[name]) for name in sorted(speakers)])
        count = np.array(sum(map(len, recordings)))
        return PhoneticModel(mvkd, shift, count)

    def extractor(self, model: PhoneticModel) -> Arrays:
        return {}

    def represent(
        self, model: PhoneticModel, measurements: Sequence[Arrays], run: Run
    ) -> list[Arrays]:
        return list(measurements)

    def score(
        self, model: PhoneticModel, questioned: Sequence[Arrays], known: Sequence[Arrays], run: Run
    ) -> Floats:
        half = model.side_shift / 2
        scores = model.mvkd.scores(
            [each["tokens"] + half for each in questioned],
            [each["tokens"] - half for each in known],
        )
        return self.score_knee * np.arcsinh(scores / self.score_knee) if self.score_knee else scores

    def choices(self, model: PhoneticModel) -> dict[str, str]:
        count, speakers = int(model.token_count), len(model.mvkd.speaker_means)
        return {
            "Tokens": self.token_words(),
            "Background": f"{count:,} tokens from {speakers:,} speakers",
        }


def _side_shift(recordings: Sequence[Floats], training: TrainingSet) -> Floats:
    """What the known condition adds to the features, from the speakers who are heard in both."""
    differences = []
    for speaker in np.unique(training.speakers):
        own = training.speakers == speaker
        sides = [np.flatnonzero(own & (training.sides == side)).tolist() for side in _SIDES]
        if all(map(len, sides)):
            questioned, known = (np.concatenate([recordings[n] for n in side]) for side in sides)
            differences.append(known.mean(axis=0) - questioned.mean(axis=0))
    return np.mean(differences, axis=0) if differences else np.zeros(recordings[0].shape[1])
