"""Making audio and video files of many kinds, and judging what was read back from them."""

from fractions import Fraction

import av
import numpy as np
import soxr
from scipy.signal import correlate


def encode(path, samples, rate, container, codec, *, to_rate=None, bit_rate=None, **more):
    """Write `samples`, mono or (channels, frames).

    `keep(time_s)` decides which packets survive, `video` adds a picture track, and `tracks` is a
    list of further audio tracks.
    """
    keep, to_rate = more.get("keep", lambda _: True), to_rate or rate
    with av.open(str(path), "w", format=container, options=more.get("options", {})) as file:
        packets = _pictures(file) if more.get("video") else []
        for track in (samples, *more.get("tracks", ())):
            rows = np.atleast_2d(track).astype(np.float32)
            rows = soxr.resample(rows.T, rate, to_rate).T if to_rate != rate else rows
            layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(rows)]
            stream = file.add_stream(
                codec, rate=to_rate, layout=layout, options=more.get("codec_options", {})
            )
            stream.codec_context.options |= {"strict": "experimental"}
            if bit_rate:
                stream.bit_rate = bit_rate
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(rows), "fltp", layout)
            frame.sample_rate, frame.pts, frame.time_base = to_rate, 0, Fraction(1, to_rate)
            packets.append((stream, [frame]))
        encoded = [
            packet
            for stream, frames in packets
            for frame in (*frames, None)
            for packet in stream.encode(frame)
        ]
        for packet in sorted(encoded, key=lambda each: (each.dts or 0) * each.time_base):
            if keep((packet.pts or 0) * packet.time_base):
                file.mux(packet)
    return path


def _pictures(file):
    codec = {"flv": "flv", "webm": "libvpx", "mpeg": "mpeg1video"}.get(file.format.name, "mpeg4")
    stream = file.add_stream(codec, rate=25, width=32, height=32)
    frames = [av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8)) for _ in range(25)]
    for index, frame in enumerate(frames):
        frame.pts, frame.time_base = index, Fraction(1, 25)
    return [(stream, frames)]


def likeness(heard, source, rate=8000, max_shift_s=0.2):
    """The worst correlation of any whole second of `source` with `heard` at nearly that time.

    Codecs delay the signal, so each second finds its own shift. The sign is ignored.
    """
    reach, worst = round(max_shift_s * rate), 1.0
    padded = np.pad(heard, (reach, len(source) + reach)).astype(np.float64)
    for start in range(0, len(source) - rate + 1, rate):
        second, around = source[start : start + rate], padded[start : start + rate + 2 * reach]
        products = correlate(around, second, "valid")
        shift = np.abs(products).argmax()
        norm = np.linalg.norm(second) * np.linalg.norm(around[shift : shift + rate])
        worst = min(worst, abs(products[shift]) / (norm + 1e-12))
    return worst
