"""The codecs on offer, and the sampling rates and bit rates that each one allows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

CodecName: TypeAlias = Literal[
    "alaw", "mulaw", "g723.1", "gsm", "amr-nb", "g722", "g726", "mp2", "mp3", "aac", "opus"
]


@dataclass(frozen=True)
class Codec:
    """A codec's names in FFmpeg, and the modes that it has."""

    title: str
    encoder: str
    decoder: str
    usual_kbps: float
    modes: Mapping[int, tuple[float, ...]]
    """The bit rates of one channel at each sampling rate."""
    delay: int = 0
    """Samples by which the decoder's output lags the encoder's input."""

    @property
    def bit_rates_kbps(self) -> tuple[float, ...]:
        return tuple(sorted({kbps for offered in self.modes.values() for kbps in offered}))

    def sample_rate_for(self, input_rate_hz: int, kbps: float) -> int:
        """The lowest rate that loses none of the input's band, or else the highest there is."""
        rates = sorted(rate for rate, offered in self.modes.items() if kbps in offered)
        return next((rate for rate in rates if rate >= input_rate_hz), rates[-1])


_MPEG_25 = (8, 16, 24, 32, 40, 48, 56, 64)
_MPEG_2 = (*_MPEG_25, 80, 96, 112, 128, 144, 160)
_LAYER_2 = (32, 48, 56, 64, 80, 96, 112, 128, 160, 192)
_LAYER_3 = (40, *_LAYER_2, 224, 256, 320)
_AMR = (4.75, 5.15, 5.9, 6.7, 7.4, 7.95, 10.2, 12.2)
_AAC = (12, 16, 24, 32, 48, 64, 96, 128, 160, 192, 256)
_AAC_BITS_PER_SAMPLE = 6
_OPUS = (6, 8, 12, 16, 20, 24, 32, 48, 64, 96, 128)
_LOW, _MIDDLE, _HIGH = (8000, 11025, 12000), (16000, 22050, 24000), (32000, 44100, 48000)

CODECS: dict[CodecName, Codec] = {
    "alaw": Codec("G.711 A-law", "pcm_alaw", "pcm_alaw", 64, {8000: (64,)}),
    "mulaw": Codec("G.711 µ-law", "pcm_mulaw", "pcm_mulaw", 64, {8000: (64,)}),
    "g723.1": Codec("G.723.1", "g723_1", "g723_1", 6.3, {8000: (6.3,)}, delay=60),
    "gsm": Codec("GSM 06.10", "GSM610", "GSM610", 13, {8000: (13,)}),
    "amr-nb": Codec("AMR-NB", "libopencore_amrnb", "libopencore_amrnb", 12.2, {8000: _AMR}, 40),
    "g722": Codec("G.722", "g722", "g722", 64, {16000: (64,)}, delay=22),
    "g726": Codec("G.726", "g726", "g726", 32, {8000: (16, 24, 32, 40)}),
    "mp2": Codec(
        "MP2",
        "mp2",
        "mp2",
        128,
        dict.fromkeys(_MIDDLE, _MPEG_2) | dict.fromkeys(_HIGH, _LAYER_2),
        delay=481,
    ),
    "mp3": Codec(
        "MP3",
        "libmp3lame",
        "mp3float",
        64,
        dict.fromkeys(_LOW, _MPEG_25)
        | dict.fromkeys(_MIDDLE, _MPEG_2)
        | dict.fromkeys(_HIGH, _LAYER_3),
        delay=1105,
    ),
    "aac": Codec(
        "AAC",
        "aac",
        "aac",
        48,
        {
            rate: tuple(kbps for kbps in _AAC if kbps * 1000 <= _AAC_BITS_PER_SAMPLE * rate)
            for rate in _LOW + _MIDDLE + _HIGH
        },
        delay=1024,
    ),
    "opus": Codec("Opus", "libopus", "libopus", 16, {48000: _OPUS}),
}
