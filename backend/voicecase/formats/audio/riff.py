"""WAV files: where their samples lie, and plain PCM read without a decoder.

Recorders that lose power leave the size in the header at zero, at its maximum or out of date,
so the size is believed only if what follows the samples is another chunk or the end of the file.
"""

import re
import struct
from dataclasses import dataclass, replace

import numpy as np

from voicecase.formats.audio.completeness import check_alone
from voicecase.formats.audio.content import Content
from voicecase.formats.audio.info import LOUDEST_FLOAT, Block, Findings, Header

_INTEGER, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_PLAIN = {(_INTEGER, 8), (_INTEGER, 16), (_INTEGER, 24), (_INTEGER, 32), (_FLOAT, 32), (_FLOAT, 64)}
_MAX_CHUNKS = 200
_STREAMING_SIZE = 0x7FFF0000
_CHUNK_NAME = re.compile(rb"[A-Za-z_][A-Za-z0-9_ ]{3}")
_TRAILER_BYTES = 512
_SEARCHED_BYTES = 1 << 22
_BYTE_ORDERS = {b"RIFF": "<", b"RIFX": ">"}
_LOOKS, _LOOK_FRAMES = 64, 1024


@dataclass(frozen=True)
class WavLayout:
    content: Content
    byte_order: str
    encoding: int
    channels: int
    sample_rate_hz: int
    frame_bytes: int
    bits: int
    offset: int
    declared_bytes: int
    held_bytes: int
    gain: float = 1
    """Brings samples that were stored on another scale to full scale at 1."""

    @property
    def is_plain(self) -> bool:
        whole = 0 < self.frame_bytes == self.channels * self.bits // 8
        return whole and (self.encoding, self.bits) in _PLAIN

    @property
    def is_integer(self) -> bool:
        return self.encoding == _INTEGER

    @property
    def frames(self) -> int:
        return self.held_bytes // self.frame_bytes

    @property
    def header(self) -> Header:
        codec = pcm_name(self.bits, is_integer=self.is_integer)
        return Header(
            self.sample_rate_hz, self.channels, codec, self.frames / max(1, self.sample_rate_hz)
        )

    def report(self, held_s: float, findings: Findings) -> None:
        """Say so if the header's size is not that of the `held_s` seconds that were read."""
        if self.gain < 1:
            findings.warn("Its floating-point samples had the scale of integers, and were scaled.")
        end = self.offset + self.held_bytes
        check_alone(self.content, _after_chunks(self.content, end), held_s, findings)
        if self.declared_bytes == 0 or self.declared_bytes >= _STREAMING_SIZE > self.held_bytes:
            starts = range(self.offset, end, _SEARCHED_BYTES)
            if any(b"WAVEfmt " in self.content.read(at, _SEARCHED_BYTES + 7) for at in starts):
                findings.is_joined(held_s)
            return
        declared_s = held_s * self.declared_bytes / max(1, self.held_bytes)
        if held_s < declared_s - 0.01:
            findings.ends_early(held_s, declared_s)
        elif self.held_bytes > self.declared_bytes:
            findings.warn(
                f"The header says {declared_s:.1f} s, but the file holds {held_s:.1f} s. "
                "All of it was read."
            )

    def read(self, start: int, stop: int) -> Block:
        """Frames `start` to `stop` of a plain file."""
        size = max(0, min(stop, self.frames) - start) * self.frame_bytes
        data, order = (
            self.content.read(self.offset + start * self.frame_bytes, size),
            self.byte_order,
        )
        if not self.is_integer:
            with np.errstate(over="ignore", invalid="ignore"):
                floats = np.frombuffer(data, f"{order}f{self.bits // 8}")
                samples = np.multiply(floats, self.gain, dtype=np.float32)
        elif self.bits == 8:
            samples = np.frombuffer(data, np.uint8).astype(np.float32) / np.float32(128) - 1
        elif self.bits == 24:
            # Each sample is read with a byte beside it, which the shift then drops.
            padded = b"\0" + data if order == "<" else data + b"\0"
            wide = np.ndarray(len(data) // 3, f"{order}i4", padded, strides=(3,))
            samples = np.multiply(wide >> 8, 2.0**-23, dtype=np.float32)
        else:
            whole = np.frombuffer(data, f"{order}i{self.bits // 8}")
            whole = whole << 8 if self.gain > 1 else whole
            samples = np.multiply(whole, 2.0 ** (1 - self.bits), dtype=np.float32)
        return samples.reshape(-1, self.channels).T


def pcm_name(bits: int, *, is_integer: bool) -> str:
    return f"PCM {bits}-bit{'' if is_integer else ' floating point'}"


def wav_layout(content: Content) -> WavLayout | None:
    """None if it is not a WAV file with a format and samples."""
    layout = _layout(content)
    if content.version == 1:
        return layout if layout and layout.byte_order == "<" else None
    # Some programs write their header twice, and others wrap a whole file in one.
    inner = layout and _layout(replace(content, start=content.start + layout.offset))
    layout = inner or layout
    return layout and _scaled(_widened(layout))


def _layout(content: Content) -> WavLayout | None:
    start = content.read(0, 12)
    if not (order := _BYTE_ORDERS.get(start[:4])) or start[8:] != b"WAVE":
        return None
    position, fields = 12, None
    for _ in range(_MAX_CHUNKS):
        chunk = content.read(position, 48)
        if len(chunk) < 8:
            break
        name, size = struct.unpack_from(f"{order}4sI", chunk)
        position += 8
        if name == b"fmt " and size >= 16 and len(chunk) >= 24:
            fields = struct.unpack_from(f"{order}HHI4xHH", chunk, 8)
            if fields[0] == _EXTENSIBLE and size >= 40 and len(chunk) >= 36:
                fields = (struct.unpack_from(f"{order}I", chunk, 32)[0] & 0xFFFF, *fields[1:])
        elif name == b"data" and fields:
            held = _held_bytes(content, order, position, size)
            return WavLayout(content, order, *(*fields, position, size, held))
        position += size + size % 2
    return None


def _widened(layout: WavLayout) -> WavLayout:
    """Integers that do not fill their bytes stand at the top of them, or for 24 in 32 at the foot.

    Cool Edit states the same for floating point, which the samples give away.
    """
    bits = 8 * layout.frame_bytes // max(1, layout.channels)
    wide = replace(layout, bits=bits)
    if not (layout.is_integer and 8 < layout.bits < bits and wide.is_plain):
        return layout
    if (layout.bits, bits, layout.byte_order) != (24, 32, "<"):
        return wide
    data = b"".join(
        layout.content.read(layout.offset + first * layout.frame_bytes, 4 * _LOOK_FRAMES)
        for first in _looks(layout)
    )
    if not any(data[::4]):
        return wide
    return replace(wide, gain=256) if set(data[3::4]) <= {0, 255} else layout


def _scaled(layout: WavLayout) -> WavLayout:
    if layout.is_integer or not layout.is_plain or layout.channels > _LOOKS:
        return layout
    looks = (layout.read(first, first + _LOOK_FRAMES) for first in _looks(layout))
    peak = max((float(np.abs(each).max()) for each in looks), default=0)
    scales = (2.0 ** (bits - 1) for bits in (16, 24, 32) if LOUDEST_FLOAT < peak <= 2.0**bits)
    return replace(layout, gain=1 / next(scales, 1))


def _looks(layout: WavLayout) -> range:
    return range(0, layout.frames, max(_LOOK_FRAMES, layout.frames // _LOOKS))


def _held_bytes(content: Content, order: str, offset: int, declared: int) -> int:
    available = content.size - offset
    rest = available - declared
    if rest <= 0:
        return available
    if declared and rest <= _TRAILER_BYTES:
        return declared
    for padding in {0, declared % 2}:
        after = content.read(offset + declared + padding, 8).ljust(8, b"\0")
        is_chunk = _CHUNK_NAME.match(after) and struct.unpack(f"{order}4xI", after)[0] <= rest
        if is_chunk or after.startswith((b"ID3", *_BYTE_ORDERS)):
            return declared
    return available


def _after_chunks(content: Content, position: int) -> int:
    """Where the chunks that follow the samples end."""
    order = _BYTE_ORDERS[content.read(0, 4)]
    for _ in range(_MAX_CHUNKS):
        position += content.read(position, 1) == b"\0"
        chunk = content.read(position, 8)
        if len(chunk) < 8 or chunk[:4] in _BYTE_ORDERS or not _CHUNK_NAME.match(chunk):
            break
        position += 8 + struct.unpack(f"{order}4xI", chunk)[0]
    return position
