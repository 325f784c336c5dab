"""Linear filtering: pass bands and impulse responses."""

import numpy as np
from scipy import signal

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import Band
from voicecase.engine.errors import Refusal

_ONSET = 0.5
"""The direct sound is the first sample to reach this share of the peak, which may be an echo."""


def band_limited(waveform: Waveform, band: Band, order: int = 4) -> Waveform:
    """Causal Butterworth edges, as in a real channel. Their delay is far below a 10 ms frame."""
    rate_hz = waveform.sample_rate_hz
    if band.low_hz and band.low_hz >= rate_hz / 2:
        raise Refusal(
            f"A band that starts at {band.low_hz:g} Hz leaves nothing of audio sampled at "
            f"{rate_hz} Hz. Lower that edge to under {rate_hz / 2:g} Hz."
        )
    sections = [
        signal.butter(order, edge_hz, kind, fs=rate_hz, output="sos")
        for edge_hz, kind in ((band.low_hz, "highpass"), (band.high_hz, "lowpass"))
        if edge_hz and edge_hz < rate_hz / 2
    ]
    if not sections:
        return waveform
    return Waveform(signal.sosfilt(np.vstack(sections), waveform.samples).astype("f4"), rate_hz)


def reverberated(waveform: Waveform, response: Waveform) -> Waveform:
    """Convolve, keeping the input's power and length, with the direct sound on its timeline."""
    taps = response.resampled(waveform.sample_rate_hz).samples
    direct = int(np.argmax(np.abs(taps) >= _ONSET * np.abs(taps).max()))
    dry = waveform.samples
    wet = signal.oaconvolve(dry, taps)[direct : direct + len(dry)]
    dry_energy, wet_energy = (np.square(each).sum(dtype=float) for each in (dry, wet))
    gain = np.sqrt(dry_energy / wet_energy) if wet_energy else 0
    return Waveform(wet * np.float32(gain), waveform.sample_rate_hz)
