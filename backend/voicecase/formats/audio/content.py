"""An open file's bytes from where its audio format begins."""

import io
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from voicecase.formats.audio.info import VERSION

_MOST_TAGS = 8
_TAG_HEADER = 10


@dataclass(frozen=True)
class Content:
    descriptor: int
    start: int = 0
    version: int = VERSION

    @classmethod
    def of(cls, descriptor: int, version: int = VERSION) -> Self:
        """Past any ID3 tags, which tagging programs put before whatever they are given."""
        start = 0
        for _ in range(_MOST_TAGS):
            start += id3_bytes(os.pread(descriptor, _TAG_HEADER, start))
        return cls(descriptor, start, version)

    @cached_property
    def size(self) -> int:
        return max(0, os.fstat(self.descriptor).st_size - self.start)

    def read(self, position: int, size: int) -> bytes:
        if position >= self.size:
            return b""
        return os.pread(self.descriptor, size, self.start + position)


def id3_bytes(data: bytes) -> int:
    """The size of the ID3v2 tag that starts here, or 0."""
    if not data.startswith(b"ID3") or len(data) < _TAG_HEADER:
        return 0
    footer = _TAG_HEADER if data[5] & 0x10 else 0
    return _TAG_HEADER + footer + sum(byte << 7 * n for n, byte in enumerate(data[9:5:-1]))


class Nameless(io.RawIOBase):
    """A file with a position of its own, and no name for a decoder to guess from.

    `head` stands in for its first bytes.
    """

    def __init__(self, content: Content, head: bytes = b"") -> None:
        self._content, self._head, self._position = content, head, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head[self._position : self._position + len(buffer)]
        data += self._content.read(self._position + len(data), len(buffer) - len(data))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        base = (0, self._position, self._content.size)[whence]
        self._position = min(max(0, base + offset), 1 << 60)
        return self._position
