"""Any audio file as a run of blocks, so that memory does not grow with its length."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from voicecase.engine.errors import Refusal
from voicecase.formats.audio.content import Content
from voicecase.formats.audio.decoder_pool import borrowed_decoder
from voicecase.formats.audio.info import (
    LOUDEST_FLOAT,
    VERSION,
    AudioInfo,
    Block,
    Findings,
    Header,
    Unreadable,
)
from voicecase.formats.audio.riff import WavLayout, wav_layout

_LOUDEST = 1e6


class AudioStream:
    """An open file. Read `blocks()` once; `info()` then describes what was read."""

    def __init__(self, header: Header, source: Iterator[Block], findings: Findings) -> None:
        self.sample_rate_hz, self.channels, self.codec, self.expected_s = header
        self._header, self._source, self._findings = header, source, findings
        self._frames = 0

    def blocks(self) -> Iterator[Block]:
        """Blocks of (channels, frames). All but the last hold a whole number of seconds."""
        for block in self._source:
            self._frames += block.shape[1]
            self._header.check_length(self._frames)
            yield self._checked(block)
        if not self._frames:
            raise Unreadable("holds no audio that can be decoded.")

    def pieces(self, spans: list[tuple[int, int]]) -> Iterator[Block]:
        """Only the frames in these sorted, separate spans."""
        pending, offset = spans[::-1], 0
        for block in self.blocks():
            end = offset + block.shape[1]
            while pending and pending[-1][0] < end:
                start, stop = pending[-1]
                yield block[:, max(0, start - offset) : stop - offset]
                if stop > end:
                    break
                pending.pop()
            offset = end

    def _checked(self, block: Block) -> Block:
        peak = np.maximum(block.max(), -block.min())
        if not np.isfinite(peak):
            raise Unreadable("holds samples that are not finite numbers. Export it again.")
        if peak > _LOUDEST:
            raise Unreadable("holds samples far beyond full scale. Export it again.")
        if peak > LOUDEST_FLOAT:
            self._findings.warn("Its samples are far beyond full scale. Export it again as WAV.")
        return block

    def info(self) -> AudioInfo:
        return AudioInfo(
            self._frames / self.sample_rate_hz,
            self.sample_rate_hz,
            self.channels,
            self.codec,
            self._findings.sentences(),
            tuple(sorted(self._findings.damage)),
        )


class PlainStream(AudioStream):
    """A PCM WAV file, of which any part can be read at once."""

    def __init__(self, layout: WavLayout) -> None:
        findings = Findings()
        super().__init__(layout.header.checked(), iter(()), findings)
        layout.report(self.expected_s, findings)
        self.layout, self._frames = layout, layout.frames
        self._header.check_length(self._frames)
        if not self._frames:
            raise Unreadable("holds no audio: it is only a header.")

    def blocks(self) -> Iterator[Block]:
        return self.pieces([(0, self._frames)])

    def pieces(self, spans: list[tuple[int, int]]) -> Iterator[Block]:
        step = self._header.block_frames
        for start, stop in spans:
            for first in range(start, min(stop, self._frames), step):
                block = self.layout.read(first, min(stop, first + step))
                yield block if self.layout.is_integer else self._checked(block)


@contextmanager
def open_audio(
    path: Path, *, name: str | None = None, until_s: float | None = None, version: int = VERSION
) -> Iterator[AudioStream]:
    """Open a file of any accepted format. Decoding may stop once it has passed `until_s`."""
    path = Path(path)
    try:
        with _opened(path) as descriptor:
            layout = wav_layout(Content.of(descriptor, version))
            if layout is not None and layout.is_plain:
                yield PlainStream(layout)
                return
            with borrowed_decoder() as decoder:
                header, findings = decoder.start(path, until_s, version), Findings()
                yield AudioStream(header, decoder.blocks(header, findings), findings)
    except Unreadable as cause:
        raise Refusal(f"{name or path.name} {cause}") from None


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError as error:
        raise Unreadable(f"cannot be opened: {str(error.strerror).lower()}.") from None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is not a file.")
        if not status.st_size:
            raise Unreadable("is empty. Copy it again from its source.")
        yield descriptor
    finally:
        os.close(descriptor)
