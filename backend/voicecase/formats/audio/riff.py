"""WAV files: where their samples lie, and plain PCM read without a decoder.

Recorders that lose power leave the size in the header at zero, at its maximum or out of date,
so the size is believed only if what follows the samples is another chunk or the end of the file.
"""

import os
import re
import struct
from dataclasses import dataclass

import numpy as np

from voicecase.formats.audio.info import Block, Findings, Header

_INTEGER, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_PLAIN = {(_INTEGER, 8), (_INTEGER, 16), (_INTEGER, 24), (_INTEGER, 32), (_FLOAT, 32), (_FLOAT, 64)}
_MAX_CHUNKS = 200
_STREAMING_SIZE = 0x7FFF0000
_CHUNK_NAME = re.compile(rb"[A-Za-z_][A-Za-z0-9_ ]{3}")
_TRAILER_BYTES = 512


@dataclass(frozen=True)
class WavLayout:
    encoding: int
    channels: int
    sample_rate_hz: int
    frame_bytes: int
    bits: int
    offset: int
    declared_bytes: int
    held_bytes: int

    @classmethod
    def bare_mono(cls, sample_rate_hz: int, frames: int) -> "WavLayout":
        """The layout of 16-bit samples with no header."""
        return cls(_INTEGER, 1, sample_rate_hz, 2, 16, 0, *[2 * frames] * 2)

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
        if self.declared_bytes == 0 or self.declared_bytes >= _STREAMING_SIZE > self.held_bytes:
            return
        declared_s = held_s * self.declared_bytes / max(1, self.held_bytes)
        if held_s < declared_s - 0.01:
            findings.ends_early(held_s, declared_s)
        elif self.held_bytes > self.declared_bytes:
            findings.warn(
                f"The header says {declared_s:.1f} s, but the file holds {held_s:.1f} s. "
                "All of it was read."
            )

    def read(self, descriptor: int, start: int, stop: int) -> Block:
        """Frames `start` to `stop` of a plain file."""
        size = max(0, min(stop, self.frames) - start) * self.frame_bytes
        data = os.pread(descriptor, size, self.offset + start * self.frame_bytes)
        if not self.is_integer:
            with np.errstate(over="ignore", invalid="ignore"):
                samples = np.frombuffer(data, f"<f{self.bits // 8}").astype(np.float32)
        elif self.bits == 8:
            samples = np.frombuffer(data, np.uint8).astype(np.float32) / np.float32(128) - 1
        elif self.bits == 24:
            # Each sample is read with the byte before it, which the shift then drops.
            wide = np.ndarray(len(data) // 3, "<i4", b"\0" + data, strides=(3,))
            samples = np.multiply(wide >> 8, 2.0**-23, dtype=np.float32)
        else:
            whole = np.frombuffer(data, f"<i{self.bits // 8}")
            samples = np.multiply(whole, 2.0 ** (1 - self.bits), dtype=np.float32)
        return samples.reshape(-1, self.channels).T


def pcm_name(bits: int, *, is_integer: bool) -> str:
    return f"PCM {bits}-bit{'' if is_integer else ' floating point'}"


def wav_layout(descriptor: int) -> WavLayout | None:
    """The layout of an open file, or None if it is not a WAV file with a format and samples."""
    start = os.pread(descriptor, 12, 0)
    if start[:4] != b"RIFF" or start[8:] != b"WAVE":
        return None
    position, fields = 12, None
    for _ in range(_MAX_CHUNKS):
        chunk = os.pread(descriptor, 48, position)
        if len(chunk) < 8:
            break
        name, size = struct.unpack_from("<4sI", chunk)
        position += 8
        if name == b"fmt " and size >= 16 and len(chunk) >= 24:
            fields = struct.unpack_from("<HHI4xHH", chunk, 8)
            if fields[0] == _EXTENSIBLE and size >= 40:
                fields = (int.from_bytes(chunk[32:34], "little"), *fields[1:])
        elif name == b"data" and fields:
            return WavLayout(*(*fields, position, size, _held_bytes(descriptor, position, size)))
        position += size + size % 2
    return None


def _held_bytes(descriptor: int, offset: int, declared: int) -> int:
    available = os.fstat(descriptor).st_size - offset
    rest = available - declared
    if rest <= 0:
        return available
    if declared and rest <= _TRAILER_BYTES:
        return declared
    for padding in {0, declared % 2}:
        after = os.pread(descriptor, 8, offset + declared + padding)
        is_chunk = _CHUNK_NAME.match(after) and int.from_bytes(after[4:], "little") <= rest
        if is_chunk or after[:3] == b"ID3":
            return declared
    return available
