"""One channel of audio."""

from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray


@dataclass(frozen=True)
class Waveform:
    """Samples with full scale at ±1, and their rate."""

    samples: NDArray[np.float32]
    sample_rate_hz: int

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.sample_rate_hz

    def resampled(self, sample_rate_hz: int) -> "Waveform":
        if sample_rate_hz == self.sample_rate_hz:
            return self
        samples = soxr.resample(self.samples, self.sample_rate_hz, sample_rate_hz)
        return Waveform(samples, sample_rate_hz)

    def between(self, start_s: float, end_s: float) -> "Waveform":
        start, end = (max(0, round(time_s * self.sample_rate_hz)) for time_s in (start_s, end_s))
        return Waveform(self.samples[start:end], self.sample_rate_hz)
