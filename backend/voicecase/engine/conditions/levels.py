"""Setting level and signal-to-noise ratio, by the same measure that an exhibit gets.

A measured SNR is not the ratio of speech to the noise that was added. The recording has noise of
its own, and detection takes the louder moments for speech and the quieter for pauses: babble added
10 dB down measures about 13 dB. So the amount of noise is found by trial, for each recording.
"""

import numpy as np

from voicecase.engine.audio.quality import SILENT_DBFS, measure_quality
from voicecase.engine.audio.speech import DETECTION_RATE_HZ, detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal

_MOST_EXTRA_DB, _MOST_HELD_BACK_DB = 8, 20
"""How far the search may go from the plain ratio, towards more noise and towards less."""
_CLOSE_DB, _ACCEPTABLE_DB = 0.15, 1.0
_TRIALS = 12


def at_level(waveform: Waveform, level_dbfs: float) -> Waveform:
    """Scaled so that its speech has this level. Silence stays silence."""
    present_dbfs = measure_quality(waveform).level_dbfs
    if present_dbfs <= SILENT_DBFS:
        return waveform
    return _amplified(waveform, level_dbfs - present_dbfs)


def mixed(speech: Waveform, noise: Waveform, ratio_db: float) -> Waveform:
    """With noise added this far below the speech's level."""
    return _sum(speech, _unit(noise), measure_quality(speech).level_dbfs - ratio_db)


def mixed_to_measure(speech: Waveform, noise: Waveform, snr_db: float) -> Waveform:
    """With as much noise as makes the result measure this SNR, at the level that it had.

    Speech that is already noisier gets next to none. Below a few dB no amount of noise measures
    so low, and there the SNR is taken as the plain ratio.
    """
    noise = _unit(noise)
    heard_speech, heard_noise = (each.resampled(DETECTION_RATE_HZ) for each in (speech, noise))
    level_dbfs = measure_quality(speech, detect_speech(heard_speech)).level_dbfs
    plain_dbfs = level_dbfs - snr_db
    least, most = plain_dbfs - _MOST_HELD_BACK_DB, plain_dbfs + _MOST_EXTRA_DB
    noise_dbfs, excesses_db = plain_dbfs, {}
    for trial in range(_TRIALS):
        active = detect_speech(_sum(heard_speech, heard_noise, noise_dbfs))
        measured_db = measure_quality(_sum(speech, noise, noise_dbfs), active).snr_db
        if measured_db is None:
            break
        excess_db = excesses_db[noise_dbfs] = measured_db - snr_db
        least, most = (noise_dbfs, most) if excess_db > 0 else (least, noise_dbfs)
        if abs(excess_db) <= _CLOSE_DB or most - least <= _CLOSE_DB:
            break
        noise_dbfs += excess_db
        if trial >= 2 or not least < noise_dbfs < most:
            noise_dbfs = (least + most) / 2
    best_dbfs = min(excesses_db, key=lambda tried: abs(excesses_db[tried]), default=plain_dbfs)
    if min(excesses_db.values(), default=0) > _ACCEPTABLE_DB:
        best_dbfs = plain_dbfs
    return at_level(_sum(speech, noise, best_dbfs), level_dbfs)


def _unit(noise: Waveform) -> Waveform:
    """At 0 dBFS."""
    samples = noise.samples - noise.samples.mean()
    power = np.square(samples).mean(dtype=float)
    if not power and len(samples) > 1:
        raise Refusal("The noise is silent where it was needed. Use a file with noise throughout.")
    return _amplified(Waveform(samples, noise.sample_rate_hz), -10 * np.log10(power or 1))


def _sum(speech: Waveform, unit_noise: Waveform, noise_dbfs: float) -> Waveform:
    samples = _amplified(unit_noise, noise_dbfs).samples
    samples += speech.samples
    return Waveform(samples, speech.sample_rate_hz)


def _amplified(waveform: Waveform, gain_db: float) -> Waveform:
    return Waveform(waveform.samples * np.float32(10 ** (gain_db / 20)), waveform.sample_rate_hz)
