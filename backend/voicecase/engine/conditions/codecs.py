"""Encoding and decoding again, with the codec's delay removed."""

import io
from fractions import Fraction
from typing import cast

import av
import numpy as np
import soundfile
from av.audio.codeccontext import AudioCodecContext
from numpy.typing import NDArray

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import CodecStep
from voicecase.engine.conditions.codec_table import CODECS, Codec

_RUN_OUT = 4096
"""Samples of silence that push the end of the speech through any codec."""
_BLOCK = 1 << 16
_FULL_SCALE = 32768


def transcode(waveform: Waveform, step: CodecStep) -> Waveform:
    """The waveform as it comes out of the codec, at the codec's sampling rate."""
    codec = CODECS[step.codec]
    rate_hz = codec.sample_rate_for(waveform.sample_rate_hz, step.kbps)
    samples = waveform.resampled(rate_hz).samples
    if not samples.any():  # a later level step would blow up the codec's idle noise
        return Waveform(samples, rate_hz)
    scaled = np.clip(np.rint(samples * _FULL_SCALE), -_FULL_SCALE, _FULL_SCALE - 1)
    pcm = np.pad(scaled.astype(np.int16), (0, _RUN_OUT))
    if step.codec == "gsm":
        decoded = _through_libsndfile(pcm, rate_hz, codec)
    else:
        decoded = _through_ffmpeg(pcm, rate_hz, codec, step.kbps)
    return Waveform(decoded[codec.delay : codec.delay + len(samples)], rate_hz)


def _through_libsndfile(pcm: NDArray[np.int16], rate_hz: int, codec: Codec) -> NDArray[np.float32]:
    file = io.BytesIO()
    soundfile.write(file, pcm, rate_hz, subtype=codec.encoder, format="WAV")
    file.seek(0)
    return soundfile.read(file, frames=len(pcm), dtype="float32")[0]


def _through_ffmpeg(
    pcm: NDArray[np.int16], rate_hz: int, codec: Codec, kbps: float
) -> NDArray[np.float32]:
    encoder = cast(AudioCodecContext, av.CodecContext.create(codec.encoder, "w"))
    decoder = cast(AudioCodecContext, av.CodecContext.create(codec.decoder, "r"))
    for context in (encoder, decoder):
        context.sample_rate, context.layout = rate_hz, "mono"
        context.bit_rate = round(kbps * 1000)
    encoder.format = (encoder.codec.audio_formats or [av.AudioFormat("s16")])[0]
    encoder.time_base = Fraction(1, rate_hz)
    encoder.open()
    decoder.extradata = encoder.extradata
    if codec.decoder == "g726":  # its stream has no header to say how long a code is
        decoder.options = {"bits_per_coded_sample": str(round(kbps * 1000 / rate_hz))}

    pieces: list[NDArray[np.float32]] = []

    def pass_on(frame: av.AudioFrame | None) -> None:
        for packet in encoder.encode(frame):
            # Only the payload travels, so that no decoder trims by a packet's side data.
            for decoded in decoder.decode(av.Packet(bytes(packet))):
                piece = decoded.to_ndarray()[0]
                pieces.append(piece / np.float32(_FULL_SCALE) if piece.dtype == np.int16 else piece)

    for start in range(0, len(pcm), _BLOCK):
        frame = av.AudioFrame.from_ndarray(pcm[None, start : start + _BLOCK], "s16", "mono")
        frame.sample_rate, frame.pts, frame.time_base = rate_hz, start, encoder.time_base
        pass_on(frame)
    pass_on(None)
    return np.concatenate(pieces)
