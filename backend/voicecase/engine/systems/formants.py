"""The formant-trajectory system of the between-session paper (Enzinger and Morrison, §2.2.2)."""

from collections.abc import Sequence

from pydantic import Field

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.segments import Segment
from voicecase.engine.features.formants import (
    Tracker,
    formant_tracks,
    shape_coefficients,
    track_times,
)
from voicecase.engine.systems.base import Speech
from voicecase.engine.systems.phonetic import Labels, PhoneticSystem


class Formants(PhoneticSystem):
    name = "formants"
    description = (
        "The course of the second and third formants across labelled tokens of one vowel, compared "
        "by a multivariate kernel density model. Every recording needs labelled phones."
    )

    labels: Labels = ("AY", "AY1", "aɪ")
    min_duration_ms: float = Field(100, ge=40, le=1000)
    coefficients: int = Field(4, ge=1, le=8, description="Of each formant, from the 0th.")
    tracker: Tracker = Tracker()

    def features(self, speech: Speech, tokens: Sequence[Segment]) -> Floats:
        tracks_hz = formant_tracks(speech.waveform, track_times(tokens, self.tracker), self.tracker)
        return shape_coefficients(tracks_hz[:, :, 1:], self.coefficients)


SYSTEM = Formants
