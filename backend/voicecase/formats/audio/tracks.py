"""One audio track through FFmpeg, on an unbroken timeline at one rate. Runs in the child only."""

from collections.abc import Iterator

import av
import numpy as np
import soxr
from av.container import InputContainer

from voicecase.formats.audio.info import Block, Findings
from voicecase.formats.audio.timeline import Timeline

_BATCH_FRAMES = 1 << 16
_CHECKSUMMED = {"ape", "flac", "tta", "wavpack"}
_EXACT_LENGTH = {"ape", "flac", "mov", "tta", "wv"}
_BETTER_DECODERS = {"amr_nb": "libopencore_amrnb", "amr_wb": "libopencore_amrwb"}
"""FFmpeg's own AMR decoders fail on the comfort-noise frames that phones send in pauses."""


class Track:
    def __init__(
        self, container: InputContainer, index: int, findings: Findings, version: int
    ) -> None:
        self._container, self._findings = container, findings
        self._format = container.format.name.split(",")[0]
        self._stream = container.streams.audio[index]
        self._decoder = self._stream.codec_context
        self.codec = self._decoder.codec
        self.sample_rate_hz: int = self._decoder.sample_rate
        self.channels: int = self._decoder.channels
        self.start_s = float((self._stream.start_time or 0) * (self._stream.time_base or 0))
        better = _BETTER_DECODERS.get(self.codec.canonical_name)
        if better in av.codecs_available:
            decoder = av.CodecContext.create(better, "r")
            assert isinstance(decoder, av.AudioCodecContext)
            decoder.sample_rate, decoder.layout = self.sample_rate_hz, self._decoder.layout
            self._decoder = decoder
        if self.codec.canonical_name in _CHECKSUMMED:
            self._decoder.options = {"err_detect": "crccheck+explode"}
        if (self._format, self.codec.canonical_name) == ("caf", "alac") and version > 1:
            self._decoder.options = {"flags2": "+skip_manual"}  # the last frame is short already
        self._timeline = Timeline(self._stream, self._format, findings, version)

    def blocks(self, sample_rate_hz: int, delay_s: float) -> Iterator[Block]:
        """The samples in pieces of any length, after `delay_s` of silence."""
        self._timeline.time_s = delay_s
        yield from self._silence(delay_s, sample_rate_hz)
        run: _Run | None = None
        for gap_s, frame in self._frames():
            shape = (frame.sample_rate, frame.layout.name, frame.format.name)
            if run is not None and (gap_s or shape != run.shape):
                yield from run.finish()
            if run is None or gap_s or shape != run.shape:
                self._note_change(run, frame)
                yield from self._silence(gap_s, sample_rate_hz)
                run = _Run(shape, self.channels, sample_rate_hz)
            yield from run.add(frame)
        if run is not None:
            yield from run.finish()
        self._check_length(self._timeline.time_s - delay_s)

    def _frames(self) -> Iterator[tuple[float, av.AudioFrame]]:
        """Each decoded frame, with the time that was lost just before it."""
        timeline = self._timeline
        for packet in self._packets():
            if packet is not None and not timeline.admits(packet):
                continue
            try:
                frames = self._decoder.decode(packet)
            except av.FFmpegError:
                if packet is not None:
                    timeline.lose(packet)
                continue
            for frame in frames:
                yield timeline.place(frame), frame
            if packet is not None:
                timeline.keep(packet.size)
        timeline.finish()

    def _packets(self) -> Iterator["av.Packet[av.AudioStream] | None"]:
        for other in self._container.streams:
            if other.index != self._stream.index:
                other.discard = av.stream.Discard.all
        try:
            yield from (packet for packet in self._container.demux(self._stream) if packet.size)
        except (av.FFmpegError, IndexError):
            self._findings.warn(
                f"The file is damaged and cannot be read past {self._timeline.time_s:.1f} s."
            )
        yield None

    def _silence(self, duration_s: float, sample_rate_hz: int) -> Iterator[Block]:
        frames = round(duration_s * sample_rate_hz)
        for start in range(0, frames, _BATCH_FRAMES):
            yield np.zeros((self.channels, min(_BATCH_FRAMES, frames - start)), np.float32)

    def _note_change(self, run: "_Run | None", frame: av.AudioFrame) -> None:
        if run is None:
            return
        at_s = self._timeline.time_s - frame.samples / frame.sample_rate
        if frame.sample_rate != run.shape[0]:
            self._findings.warn(
                f"The sample rate changes from {run.shape[0]} Hz to {frame.sample_rate} Hz at "
                f"{at_s:.1f} s: recordings may have been joined there."
            )
        if frame.layout.name != run.shape[1]:
            self._findings.warn(
                f"The channels change from {run.shape[1]} to {frame.layout.name} at {at_s:.1f} s."
                + " The added ones are left out: split the file there to use them."
                * (frame.layout.nb_channels > self.channels)
            )

    def _check_length(self, held_s: float) -> None:
        tick_s = float(self._stream.time_base or 0)
        # An MP3 file has a start time only if it has a header that counts its frames.
        if self._format in _EXACT_LENGTH or (self._format == "mp3" and self.start_s):
            if held_s < (declared_s := (self._stream.duration or 0) * tick_s) - 0.3:
                self._findings.ends_early(held_s, declared_s)
        elif self._format == "avi" and held_s < (declared_s := self._stream.frames * tick_s) - 0.3:
            self._findings.warn(
                f"The file holds {held_s:.1f} s of the {declared_s:.1f} s in its header. "
                "It does not show where the rest was lost, so times may be out by the difference."
            )


class _Run:
    """Frames of one rate, layout and sample type, gathered into batches and converted."""

    def __init__(self, shape: tuple[int, str, str], channels: int, sample_rate_hz: int) -> None:
        self.shape, self._channels = shape, channels
        self._queue = av.AudioFifo()
        self._resampler = (
            None
            if shape[0] == sample_rate_hz
            else soxr.ResampleStream(shape[0], sample_rate_hz, channels)
        )

    def add(self, frame: av.AudioFrame) -> tuple[Block, ...]:
        frame.pts = None
        self._queue.write(frame)
        return (self._take(last=False),) if self._queue.samples >= _BATCH_FRAMES else ()

    def finish(self) -> tuple[Block, ...]:
        return (self._take(last=True),)

    def _take(self, *, last: bool) -> Block:
        frame = self._queue.read()
        block = np.zeros((self._channels, 0), np.float32) if frame is None else _samples(frame)
        if len(block) != self._channels:
            block = block[np.arange(self._channels) % len(block)]
        if self._resampler is None:
            return block
        return self._resampler.resample_chunk(np.ascontiguousarray(block.T), last=last).T


def _samples(frame: av.AudioFrame) -> Block:
    raw = frame.to_ndarray()
    if not frame.format.is_planar:
        raw = raw.reshape(frame.samples, -1).T
    if raw.dtype.kind == "f":
        return raw.astype(np.float32, copy=False)
    scaled = np.multiply(raw, 2.0 ** (1 - 8 * raw.itemsize), dtype=np.float32)
    return scaled - 1 if raw.dtype.kind == "u" else scaled
