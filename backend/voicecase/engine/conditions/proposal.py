"""A first chain for an exhibit, from what can be measured in it, and the reasons for each step."""

import re
from dataclasses import dataclass

from voicecase.engine.audio.quality import Quality
from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import (
    BandpassStep,
    CodecStep,
    LevelStep,
    NoiseStep,
    ResampleStep,
    Sound,
    Step,
)
from voicecase.engine.conditions.codec_table import CODECS
from voicecase.engine.conditions.resemblance import long_term_spectrum

_BY_TITLE = {codec.title: name for name, codec in CODECS.items()}
"""Files report their codecs under the same titles."""
_LOSSLESS = re.compile(r"\bPCM\b|FLAC|lossless", re.IGNORECASE)
_NARROW_HZ = 4200
_BASS_LOSS_DB = 11
"""Of 100 to 200 Hz against 300 to 500 Hz. Few voices lack that much by themselves."""
_EDGE = 0.92
"""A filter's edge, as a share of the measured bandwidth, which is read further down the slope."""


@dataclass(frozen=True)
class Clues:
    speech: Waveform
    """The marked speech, or its first minutes."""
    quality: Quality
    sample_rate_hz: int
    codec: str
    kbps: float
    """The file's bit rate for each channel."""
    noise: Sound | None
    """Cut from the exhibit, if it has enough."""


@dataclass(frozen=True)
class Proposal:
    steps: tuple[Step, ...]
    reasons: tuple[str, ...]


def propose(clues: Clues) -> Proposal:
    """Band, codec, level and noise, in the thesis's order. A room cannot be measured this way."""
    quality = clues.quality
    rate_hz = min(max(clues.sample_rate_hz, 4000), 48_000)
    telephone = quality.bandwidth_hz <= _NARROW_HZ and _lacks_bass(clues.speech)
    level = LevelStep(level_dbfs=min(max(quality.level_dbfs, -70), 0))
    steps: list[Step] = []
    reasons: list[str] = []

    reach = f"The speech reaches {quality.bandwidth_hz / 1000:.1f} kHz"
    edge_hz = round(_EDGE * quality.bandwidth_hz, -2)
    if telephone:
        steps += [
            ResampleStep(sample_rate_hz=8000),
            BandpassStep(low_hz=300, high_hz=3400 if edge_hz > 3000 else max(edge_hz, 1000)),
            LevelStep(),
            CodecStep(codec="mulaw" if _BY_TITLE.get(clues.codec) == "mulaw" else "alaw"),
        ]
        reasons.append(
            f"{reach} and has little bass, like a telephone call, so the chain starts with the "
            "telephone band and the network's G.711 coding."
        )
    else:
        steps.append(ResampleStep(sample_rate_hz=rate_hz))
        if edge_hz >= 1000 and quality.bandwidth_hz < 0.45 * rate_hz:
            steps.append(BandpassStep(high_hz=edge_hz, order=8))
        reasons.append(
            f"{reach} and is unlike a telephone call. Echo cannot be measured from speech: if the "
            "microphone was not close to the mouth, add a room as the first step."
        )

    codec, reason = _codec(clues)
    reasons.append(reason)
    if codec and not (telephone and codec.codec in ("alaw", "mulaw")):
        steps += [codec] if telephone else [LevelStep(), codec]
    if (codec or telephone) and not (telephone and rate_hz == 8000):
        steps.append(ResampleStep(sample_rate_hz=rate_hz))
    steps.append(level)

    noise, reason = _noise(clues)
    return Proposal((*steps, *noise), (*reasons, reason))


def _lacks_bass(speech: Waveform) -> bool:
    spectrum = long_term_spectrum(speech, detect_speech(speech))
    if spectrum is None:
        return False
    hz, power = spectrum[0], 10 ** (spectrum[1] / 10)
    bass, middle = power[abs(hz - 150) <= 50].mean(), power[abs(hz - 400) <= 100].mean()
    return bool(bass < middle * 10 ** (-_BASS_LOSS_DB / 10))


def _codec(clues: Clues) -> tuple[CodecStep | None, str]:
    earlier = "ask how it was carried and recorded, and add any codec that was used."
    name = _BY_TITLE.get(clues.codec)
    if name is None:
        if _LOSSLESS.search(clues.codec):
            return None, f"The file is not compressed, but its audio may once have been: {earlier}"
        return None, f"The file's codec, {clues.codec}, cannot be simulated. Add the nearest one."
    kbps = min(CODECS[name].bit_rates_kbps, key=lambda offered: abs(offered - clues.kbps))
    return CodecStep(codec=name, bit_rate_kbps=kbps), (
        f"The file is {CODECS[name].title} at about {kbps:g} kbit/s a channel. A file shows only "
        f"its last codec: {earlier}"
    )


def _noise(clues: Clues) -> tuple[list[NoiseStep], str]:
    level = f"The speech level is {clues.quality.level_dbfs:.0f} dBFS".replace("-", "−")
    if clues.quality.snr_db is None:
        return [], f"{level}. It has no pauses in which to measure noise, so none is added."
    snr_db = min(max(clues.quality.snr_db, -10), 80)
    measured = f"{level}, and the signal-to-noise ratio {snr_db:.0f} dB."
    if clues.noise is None:
        return [NoiseStep(snr_db=snr_db, source="pink")], (
            f"{measured} The pauses are too short to supply noise, so pink noise stands in. "
            "Mark noise-only regions in the exhibit to use its own."
        )
    return [NoiseStep(snr_db=snr_db, files=(clues.noise,))], (
        f"{measured} The noise is the exhibit's own: listen to it, to be sure that it holds "
        "no speech."
    )
