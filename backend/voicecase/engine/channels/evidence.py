"""All that one exhibit shows of its channel."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels import traces
from voicecase.engine.channels.channel import Rate
from voicecase.engine.channels.seat import FineSpectrum
from voicecase.engine.conditions.chain import CodecStep
from voicecase.engine.conditions.noise import quietest

_NARROW_HZ = 4400
_LEAST_NOISE_S = 0.5


def observations(waveform: Waveform, active: Mask) -> Floats:
    """The traces' measures, and last the log of the ripple that lasts through the recording."""
    first, second = traces.ripple(waveform, active)
    return np.append(traces.measures(waveform, active), np.log(max(first @ second, 0) + 1))


@dataclass(frozen=True)
class Evidence:
    """An exhibit's measurements, from which its channel is inferred."""

    bandwidth_hz: float
    sample_rate_hz: Rate
    """The lower of the two rates that holds the speech."""
    spectra: traces.Spectra
    fine_spectrum: FineSpectrum
    observations: Floats
    noise: Waveform | None
    """Its quietest moments, if it has enough."""
    last_codec: CodecStep | None
    level_dbfs: float

    @classmethod
    def of(cls, waveform: Waveform, active: Mask, last_codec: CodecStep | None) -> Self:
        bandwidth_hz = measure_quality(waveform, active).bandwidth_hz
        rate_hz: Rate = 8000 if bandwidth_hz <= _NARROW_HZ else 16000
        waveform = waveform.resampled(rate_hz)
        noise = quietest(waveform)
        return cls(
            bandwidth_hz,
            rate_hz,
            traces.spectra(waveform, active),
            FineSpectrum.of(waveform, active),
            observations(waveform, active),
            noise if noise.duration_s >= _LEAST_NOISE_S else None,
            last_codec,
            float(np.clip(20 * np.log10(waveform.samples.std() + 1e-9), -50, -15)),
        )

    @property
    def snr_db(self) -> float:
        both = self.spectra.speech_db, self.spectra.noise_db
        speech, noise = (traces.in_band(each, self.sample_rate_hz) for each in both)
        return float(10 * np.log10(speech / noise)) - 1  # a recording's mean includes its pauses

    @property
    def snr_shape(self) -> Floats:
        """How the SNR differs over four parts of the band, in units like `family.coordinates`."""
        parts = (self.spectra.speech_db - self.spectra.noise_db)[6:42].reshape(4, -1).mean(axis=1)
        return (parts - self.snr_db) / 12
