"""Listening copies: any accepted format decoded once, so that every stretch of it opens at once.

A copy is some files in the cache. For each channel they hold the samples as FLAC (unless the
original is plain PCM), their extremes in each 10 ms frame, and which frames hold speech. Any of
them may vanish at any moment. Results never rest on them: the pipeline reads the original.
"""

import errno
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile
from numpy.typing import NDArray

from voicecase.engine.arrays import Mask
from voicecase.engine.audio.speech import FRAME_S
from voicecase.formats.audio import open_audio
from voicecase.formats.audio.content import Content
from voicecase.formats.audio.info import Block
from voicecase.formats.audio.riff import wav_layout
from voicecase.formats.audio.stream import PlainStream
from voicecase.formats.audio.writing import pcm16
from voicecase.pipeline.speech.inspection import Inspection, Inspector

VERSION = 2
INSPECTION_FILE = "survey.json"
_ANY_RATE_HZ = 48_000
"""What every FLAC file states, since that format cannot state every rate."""
_STEP_FRAMES = 1 << 20


def write_copy(
    original: Path, folder: Path, name: str | None, on_share: Callable[[float], None]
) -> None:
    with open_audio(original, name=name) as stream, ExitStack() as stack:
        rate_hz, numbers = stream.sample_rate_hz, range(1, stream.channels + 1)
        peaks = [stack.enter_context((folder / f"{n}.peaks").open("wb")) for n in numbers]
        coded = () if isinstance(stream, PlainStream) else numbers
        sounds = [stack.enter_context(_new_flac(folder / f"{n}.flac")) for n in coded]
        inspector, frames = Inspector(rate_hz, stream.channels), 0
        for block in map(np.ascontiguousarray, stream.blocks()):
            inspector.add(block)
            starts = np.arange(0, block.shape[1] - 0.5, rate_hz * FRAME_S).astype(int)
            for file, samples in zip(peaks, block, strict=True):
                file.write(pcm16(extremes(samples, starts)))
            for sound, samples in zip(sounds, block, strict=False):
                sound.buffer_write(pcm16(samples), "int16")
            frames += block.shape[1]
            on_share(min(1.0, frames / rate_hz / (stream.expected_s or inf)))
        inspection, active = inspector.finish(stream.info())
    for number, speech in zip(numbers, active, strict=True):
        speech.tofile(folder / f"{number}.speech")
    (folder / INSPECTION_FILE).write_text(inspection.model_dump_json(), "utf-8")


@contextmanager
def _new_flac(path: Path) -> Iterator[soundfile.SoundFile]:
    try:
        with soundfile.SoundFile(path, "w", _ANY_RATE_HZ, 1, compression_level=0.4) as file:
            yield file
    except (soundfile.SoundFileError, AssertionError) as error:  # its words for a short write
        raise OSError(errno.ENOSPC, "The listening copy cannot be written") from error


def extremes(samples: Block, starts: NDArray[np.int64]) -> Block:
    """The lowest and highest sample from each start to the next, as (starts, 2)."""
    lowest, highest = np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)
    return np.stack([lowest, highest], axis=1)


@dataclass(frozen=True)
class ChannelCopy:
    """One channel of a listening copy."""

    original: Path
    opened: Callable[[str], BinaryIO]
    """Gives one of the copy's files, which it makes again if need be."""
    inspection: Inspection
    channel: int

    @property
    def sample_rate_hz(self) -> int:
        return self.inspection.sample_rate_hz

    @property
    def frames(self) -> int:
        return round(self.inspection.duration_s * self.sample_rate_hz)

    def speech(self) -> Mask:
        with self.opened(f"{self.channel}.speech") as file:
            return np.fromfile(file, np.bool_)

    def peaks(self, first: int, count: int) -> NDArray[np.int16]:
        """The extremes of some 10 ms frames, as (frames, 2); fewer at the end of the recording."""
        with self.opened(f"{self.channel}.peaks") as file:
            data = os.pread(file.fileno(), 4 * count, 4 * first)
        return np.frombuffer(data, "<i2").reshape(-1, 2)

    def samples(self, start: int, stop: int) -> Block:
        return self.windows([start], max(0, stop - start))[0]

    def windows(self, starts: Sequence[int], length: int) -> Block:
        """The samples from each of some rising starts, as (starts, length). Outside they are 0."""
        span = starts[-1] - starts[0] + length
        if len(starts) > 1 and span < _STEP_FRAMES:  # quicker than to seek for each
            whole = self.samples(starts[0], starts[0] + span)
            return whole[np.add.outer(np.subtract(starts, starts[0]), np.arange(length))]
        result = np.zeros((len(starts), length), np.float32)
        with self._reader() as read:
            for window, start in zip(result, starts, strict=True):
                stop = min(start + length, self.frames)
                for first in range(max(0, start), stop, _STEP_FRAMES):
                    found = read(first, min(stop, first + _STEP_FRAMES))
                    window[first - start : first - start + len(found)] = found
        return result

    @contextmanager
    def _reader(self) -> Iterator[Callable[[int, int], Block]]:
        with self.original.open("rb") as file:
            layout = wav_layout(Content.of(file.fileno()))
            if layout is not None and layout.is_plain:
                yield lambda start, stop: layout.read(start, stop)[self.channel - 1]
                return
        with (
            self.opened(f"{self.channel}.flac") as coded,
            soundfile.SoundFile(coded.fileno(), closefd=False) as sound,
        ):

            def read(start: int, stop: int) -> Block:
                sound.seek(start)
                return sound.read(stop - start, "float32")

            yield read
