"""What a file is, and one channel of it as a waveform."""

from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path

import numpy as np
import soxr

from voicecase.engine.audio.channels import ChannelComparison
from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.formats.audio.info import VERSION, AudioInfo, Block
from voicecase.formats.audio.stream import PlainStream, open_audio

_OVERHANG_S = 0.5
"""Programs disagree a little on the length of a compressed file."""


def probe(path: Path, *, name: str | None = None) -> AudioInfo:
    """Describe a file. Headers can be wrong, so all but integer PCM is read to its end."""
    with open_audio(path, name=name) as stream:
        if not (isinstance(stream, PlainStream) and stream.layout.is_integer):
            for _ in stream.blocks():
                pass
        return stream.info()


def read_audio(
    path: Path,
    *,
    channel: int | None = None,
    sample_rate_hz: int | None = None,
    regions: Sequence[Segment] | None = None,
    name: str | None = None,
    max_rate_hz: int | None = None,
    max_duration_s: float | None = None,
    version: int = VERSION,
) -> Waveform:
    """One channel, counted from 1, or the `regions` of it joined end to end.

    Channels are never mixed. A choice is needed unless they all carry one signal or silence.
    `max_rate_hz` resamples only a file whose rate is higher, and `max_duration_s` keeps the start.
    """
    name = name or Path(path).name
    marked = None if regions is None else merged(regions)
    marked_until_s = marked[-1].end_s if marked else 0.0
    if max_duration_s is not None:
        marked = _first(max_duration_s, [Segment(0, inf)] if marked is None else marked)
    until_s = None if marked is None else max((region.end_s for region in marked), default=0.0)
    with open_audio(path, name=name, until_s=until_s, version=version) as stream:
        if channel is not None:
            require_channel(name, stream.channels, channel)
        rate_hz = stream.sample_rate_hz
        pieces = stream.blocks() if marked is None else stream.pieces(_spans(marked, rate_hz))
        if channel is not None and stream.channels > 1:
            pieces = (piece[channel - 1 : channel].copy() for piece in pieces)
        count = stream.channels if channel is None else 1
        wanted_hz = min(sample_rate_hz or rate_hz, max_rate_hz or sample_rate_hz or rate_hz)
        if wanted_hz != rate_hz:
            pieces = _resampled(pieces, count, rate_hz, wanted_hz)
        kept = list(pieces)
        duration_s = stream.info().duration_s
    # A decoder that was told to stop early has not shown where the file ends.
    if isinstance(stream, PlainStream) or duration_s < (until_s or 0.0):
        require_within(name, duration_s, marked_until_s)
    row = _only_channel(kept, count, name) - 1
    rows = [piece[row] for piece in kept] or [np.zeros(0, np.float32)]
    samples = np.ascontiguousarray(rows[0]) if len(rows) == 1 else np.concatenate(rows)
    return Waveform(samples, wanted_hz)


def require_channel(name: str, channels: int, channel: int) -> None:
    if not 1 <= channel <= channels:
        held = "only 1 channel" if channels == 1 else f"channels 1 to {channels}"
        raise Refusal(f"{name} has {held}, so there is no channel {channel}.")


def require_within(name: str, duration_s: float, marked_until_s: float) -> None:
    if marked_until_s > duration_s + _OVERHANG_S:
        raise Refusal(
            f"{name} is {duration_s:.1f} s long, but its marking runs to {marked_until_s:.1f} s. "
            "Check that the marking belongs to this recording."
        )


def _first(duration_s: float, regions: Sequence[Segment]) -> tuple[Segment, ...]:
    kept = []
    for start_s, end_s, _ in regions:
        if duration_s > 0:
            kept.append(Segment(start_s, min(end_s, start_s + duration_s)))
        duration_s -= end_s - start_s
    return tuple(kept)


def _spans(regions: Sequence[Segment], rate_hz: int) -> list[tuple[int, int]]:
    spans = ((max(0, round(start * rate_hz)), round(end * rate_hz)) for start, end, _ in regions)
    return [(start, stop) for start, stop in spans if stop > start]


def _resampled(pieces: Iterator[Block], channels: int, from_hz: int, to_hz: int) -> Iterator[Block]:
    resampler = soxr.ResampleStream(from_hz, to_hz, channels)
    for piece in pieces:
        yield resampler.resample_chunk(np.ascontiguousarray(piece.T)).T
    yield resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True).T


def _only_channel(pieces: list[Block], channels: int, name: str) -> int:
    if channels == 1:
        return 1
    comparison = ChannelComparison(channels)
    for piece in pieces:
        comparison.add(piece)
    if (channel := comparison.only_channel()) is None:
        raise Refusal(
            f"{name} has {channels} channels that differ, and channels are never mixed. "
            "Choose the channel that holds the speaker of interest."
        )
    return channel
