"""The nasal system of the between-session paper (Enzinger and Morrison, §2.2.3)."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.segments import Segment
from voicecase.engine.features.nasals import envelopes, fit_pole_zero
from voicecase.engine.systems.base import Speech
from voicecase.engine.systems.phonetic import Labels, PhoneticSystem

_BLOCK = 64  # tokens


class Nasals(PhoneticSystem):
    """Compares the spectra of one nasal."""

    name = "nasals"
    description = (
        "Pole-zero models of the spectra of labelled tokens of one nasal, compared by a "
        "multivariate kernel density model. Every recording needs labelled phones."
    )

    labels: Labels = ("M", "m")
    min_duration_ms: float = Field(50, ge=20, le=1000)
    middle: float = Field(0.7, ge=0.3, le=1, description="The share of a token that is measured.")
    ceiling_hz: int = Field(4000, ge=2000, le=8000, description="The top of the band analysed.")
    poles: int = Field(13, ge=2, le=30)
    zeros: int = Field(7, ge=0, le=30)
    coefficients: int = Field(12, ge=1, le=30)

    def features(self, speech: Speech, tokens: Sequence[Segment]) -> Floats:
        edge = (1 - self.middle) / 2
        middles = [
            Segment(token.start_s + edge * token.duration_s, token.end_s - edge * token.duration_s)
            for token in tokens
        ]
        spectra = envelopes(speech.waveform.resampled(2 * self.ceiling_hz), middles)
        blocks = np.array_split(spectra, len(spectra) // _BLOCK + 1)
        models = (fit_pole_zero(block, self.poles, self.zeros) for block in blocks)
        return np.concatenate([model.cepstra(self.coefficients) for model in models])


SYSTEM = Nasals
