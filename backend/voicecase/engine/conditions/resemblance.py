"""How near a simulation comes: to what its chain asked for, and to the exhibit it stands for."""

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.quality import Quality
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import Condition, LevelStep, NoiseStep

_ASKED_DB = 1.0
_ALIKE_DB = 3.0
_ALIKE_BANDWIDTH = 0.15
_WINDOW_FRAMES = 4
_MOST_WINDOWS = 3000
_FLOOR_DB = -140


def shortfalls(condition: Condition, result: Quality) -> list[str]:
    """Where the result misses the chain's last level or SNR by more than 1 dB."""
    last = {step.kind: step for step in condition.steps}
    level, noise, notes = last.get("level"), last.get("noise"), []
    level_dbfs, snr_db = result.level_dbfs, result.snr_db
    if isinstance(level, LevelStep) and _misses(level_dbfs, level.level_dbfs, level.spread_db):
        notes.append(
            f"The speech level is {level_dbfs:.1f} dBFS, not {level.level_dbfs:g}: "
            "later steps, or clipping, changed it."
        )
    if (
        isinstance(noise, NoiseStep)
        and noise.basis == "measured"
        and snr_db is not None
        and _misses(snr_db, noise.snr_db, noise.spread_db)
    ):
        cause = (
            "even without this noise, the recording's own noise and echo measure lower than that"
            if snr_db < noise.snr_db
            else "no amount of this noise measures so low"
        )
        notes.append(f"The SNR measures {snr_db:.1f} dB, not {noise.snr_db:g}: {cause}.")
    return notes


def _misses(measured_db: float, asked_db: float, spread_db: float) -> bool:
    return abs(measured_db - asked_db) > spread_db + _ASKED_DB


def differences(sample: Quality, exhibit: Quality) -> list[str]:
    """What a practitioner should notice between a simulated sample and the exhibit."""
    notes = []
    if abs(louder_db := sample.level_dbfs - exhibit.level_dbfs) > _ALIKE_DB:
        word = "louder" if louder_db > 0 else "quieter"
        notes.append(f"The sample is {abs(louder_db):.0f} dB {word} than the exhibit.")
    cleaner_db = 0.0
    if sample.snr_db is not None and exhibit.snr_db is not None:
        cleaner_db = sample.snr_db - exhibit.snr_db
    if abs(cleaner_db) > _ALIKE_DB:
        word = "cleaner" if cleaner_db > 0 else "noisier"
        notes.append(f"The sample is {abs(cleaner_db):.0f} dB {word} than the exhibit.")
    if abs(sample.bandwidth_hz - exhibit.bandwidth_hz) > _ALIKE_BANDWIDTH * exhibit.bandwidth_hz:
        notes.append(
            f"The sample reaches {sample.bandwidth_hz / 1000:.1f} kHz, and the exhibit "
            f"{exhibit.bandwidth_hz / 1000:.1f} kHz."
        )
    return notes


def long_term_spectrum(waveform: Waveform, frames: Mask) -> tuple[Floats, Floats] | None:
    """Frequencies, and the mean power density in dBFS per Hz, of 40 ms windows in those frames."""
    if len(frames) < _WINDOW_FRAMES:
        return None
    rate_hz = waveform.sample_rate_hz
    window = np.blackman(int(_WINDOW_FRAMES * FRAME_S * rate_hz))
    wholly = np.lib.stride_tricks.sliding_window_view(frames, _WINDOW_FRAMES).all(axis=1)
    starts = (np.flatnonzero(wholly) * FRAME_S * rate_hz).astype(int)
    starts = starts[starts + len(window) <= len(waveform.samples)]
    if not len(starts):
        return None
    starts = starts[:: -(-len(starts) // _MOST_WINDOWS)]
    pieces = np.lib.stride_tricks.sliding_window_view(waveform.samples, len(window))[starts]
    power = np.mean(np.abs(np.fft.rfft(pieces * window)) ** 2, axis=0)
    density = 2 * power / (rate_hz * np.sum(window**2)) + 10 ** (_FLOOR_DB / 10)
    return np.fft.rfftfreq(len(window), 1 / rate_hz)[1:], 10 * np.log10(density[1:])
