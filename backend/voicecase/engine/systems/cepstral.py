"""What the textbook systems share: cepstra, warped to a normal distribution over a few seconds."""

from pydantic import Field

from voicecase.engine.arrays import Arrays
from voicecase.engine.features.cepstra import Cepstra, cepstra
from voicecase.engine.features.normalisation import packed, warped
from voicecase.engine.systems.base import Model, Speech, System


class CepstralSystem(System[Model]):
    """A system that measures frames of warped cepstra."""

    cepstra: Cepstra
    warping_s: float = Field(3.0, ge=0.1, le=30)

    def measuring_settings(self) -> object:
        return self.cepstra, self.warping_s

    def measure(self, speech: Speech, *, for_training: bool) -> Arrays:
        features = cepstra(speech.waveform, speech.active, self.cepstra)
        window = round(1000 * self.warping_s / self.cepstra.step_ms)
        return {"frames": packed(warped(features, window))}
