"""The formant-trajectory system of the between-session paper (Enzinger and Morrison, §2.2.2)."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.engine.features.formant_table import MIN_POINTS
from voicecase.engine.features.formants import (
    POINTS,
    Tracker,
    formant_tracks,
    shape_coefficients,
    track_times,
)
from voicecase.engine.systems.base import Speech
from voicecase.engine.systems.phonetic import Labels, PhoneticModel, PhoneticSystem


class Formants(PhoneticSystem):
    """Compares the formant trajectories of one vowel."""

    name = "formants"
    description = (
        "The course of the second and third formants across labelled tokens of one vowel, compared "
        "by a multivariate kernel density model. Every recording needs labelled phones."
    )

    labels: Labels = ("AY", "AY1", "aɪ")
    min_duration_ms: float = Field(60, ge=40, le=1000)
    coefficients: int = Field(4, ge=1, le=8, description="Of each formant, from the 0th.")
    tracker: Tracker = Tracker()
    measurements: Literal["tracker", "table"] = "tracker"
    """The two never mix: a validation speaks only for the way in which it was measured."""

    def tokens(self, speech: Speech) -> list[Segment]:
        if speech.formants and self.measurements == "tracker":
            raise Refusal(
                "A table of formants is given, but this formants system tracks them itself. "
                'Validate it with the setting measurements = "table", or leave the tables out.'
            )
        return super().tokens(speech)

    def suits(self, token: Segment, speech: Speech) -> bool:
        return super().suits(token, speech) and (
            self.measurements == "tracker"
            or bool(speech.formants and speech.formants.covers(token))
        )

    def token_words(self) -> str:
        if self.measurements == "tracker":
            return super().token_words()
        return (
            f"{super().token_words()}, with at least {MIN_POINTS} measurements spread across it in "
            "the recording's formant table (which no simulated condition has)"
        )

    def choices(self, model: PhoneticModel) -> dict[str, str]:
        source = "tracked automatically" if self.measurements == "tracker" else "the user's tables"
        return {**super().choices(model), "Formants": source}

    def features(self, speech: Speech, tokens: Sequence[Segment]) -> Floats:
        if self.measurements == "table":
            assert speech.formants
            tracks_hz = np.array([speech.formants.track(token, POINTS) for token in tokens])
        else:
            times_s = track_times(tokens, self.tracker)
            tracks_hz = formant_tracks(speech.waveform, times_s, self.tracker)[:, :, 1:]
        return shape_coefficients(tracks_hz, self.coefficients)


SYSTEM = Formants
