"""Choosing a decoder by a file's content, and reading all its tracks. Runs in the child only."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import zip_longest
from typing import Any

import av
import numpy as np
import soundfile
from av.container import InputContainer

from voicecase.formats.audio.completeness import check_complete
from voicecase.formats.audio.info import MAX_CHANNELS, Block, Findings, Header, Unreadable
from voicecase.formats.audio.riff import WavLayout, pcm_name, wav_layout
from voicecase.formats.audio.tracks import Track

_CONTAINERS = (
    "aac,ac3,act,aiff,amr,ape,asf,au,avi,caf,dhav,dss,dts,dv,eac3,flac,flv,gsm,ifv,ilbc,ircam,loas,"
    "matroska,mov,mp3,mpeg,mpegts,mxf,nistsphere,nsp,ogg,oma,qcp,rm,shn,tta,voc,w64,wav,wtv,wv"
)
"""Only formats that hold their own audio. Playlists, scripts and edit lists name other files."""
_CODECS = {
    "aac": "AAC",
    "adpcm_g722": "G.722",
    "adpcm_g726": "G.726",
    "adpcm_g726le": "G.726",
    "adpcm_ima_wav": "IMA ADPCM",
    "adpcm_ms": "Microsoft ADPCM",
    "ac3": "AC-3",
    "alac": "Apple Lossless",
    "amr_nb": "AMR-NB",
    "amr_wb": "AMR-WB",
    "flac": "FLAC",
    "gsm": "GSM 06.10",
    "gsm_ms": "GSM 06.10",
    "mp2": "MP2",
    "mp3": "MP3",
    "opus": "Opus",
    "pcm_alaw": "G.711 A-law",
    "pcm_mulaw": "G.711 µ-law",
}
_MISREAD_BY_FFMPEG = {0x38: "NMS ADPCM", 0x40: "G.721"}
"""WAV encodings that FFmpeg takes for AMR and for G.726, and turns into noise without an error."""
_UNKNOWN = (
    "is not in an audio or video format that can be read, or its header is damaged. "
    "Export it again, as WAV if you can, from the device or program that made it."
)
_UNFINISHED = (
    "is an MP4 file whose index is missing or damaged, as when a recording or a copy is "
    "interrupted. Ask for a complete copy."
)


def decode(descriptor: int, findings: Findings, stack: ExitStack) -> tuple[Header, Iterator[Block]]:
    """A file's header, and its samples in blocks of `header.block_frames`."""
    layout = wav_layout(descriptor)
    header, blocks = _open(descriptor, layout, findings, stack)

    def checked() -> Iterator[Block]:
        held_s = 0.0
        for block in blocks:
            held_s += block.shape[1] / header.sample_rate_hz
            yield block
        if layout is None:
            check_complete(descriptor, held_s, findings)
        else:
            layout.report(held_s, findings)

    return header, checked()


def _open(
    descriptor: int, layout: WavLayout | None, findings: Findings, stack: ExitStack
) -> tuple[Header, Iterator[Block]]:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    if layout is not None:
        if layout.encoding in _MISREAD_BY_FFMPEG:
            with suppress(soundfile.SoundFileError):
                return _with_libsndfile(descriptor, _MISREAD_BY_FFMPEG[layout.encoding], stack)
        options["ignore_length"] = str(int(layout.held_bytes > layout.declared_bytes))

    def open_container() -> InputContainer:
        return stack.enter_context(
            av.open(_Nameless(descriptor), "r", container_options=options, metadata_errors="ignore")
        )

    try:
        first = open_container()
        if first.format.name == "aac":  # its parser would hide where bytes were passed over
            options["fflags"] = "+noparse+nofillin"
            first = open_container()
    except av.FFmpegError:
        is_mp4 = os.pread(descriptor, 4, 4) == b"ftyp"
        raise Unreadable(_UNFINISHED if is_mp4 else _UNKNOWN) from None
    streams = first.streams.audio
    if not streams:
        raise Unreadable("has no audio stream.")
    usable = [n for n, each in enumerate(streams) if each.codec_context and each.sample_rate]
    if not usable:
        raise Unreadable("holds audio in a codec that cannot be decoded. Export it again as WAV.")
    if len(usable) < len(streams):
        findings.warn("An audio track in a codec that cannot be decoded was left out.")
    if len(usable) > MAX_CHANNELS:
        raise Unreadable(f"has {len(usable)} audio tracks; up to {MAX_CHANNELS} can be read.")
    tracks = [Track(first if n == usable[0] else open_container(), n, findings) for n in usable]
    names = (_codec_name(track.codec) for track in tracks)
    header = Header(
        max(track.sample_rate_hz for track in tracks),
        sum(track.channels for track in tracks),
        ", ".join(dict.fromkeys(names)),
        max(0, first.duration or 0) / av.time_base,
    ).checked()
    if len(tracks) > 1:
        findings.warn(
            f"The file has {len(tracks)} audio tracks. Their channels are numbered in turn."
        )
    return header, _side_by_side(tracks, header)


def _codec_name(codec: av.Codec) -> str:
    if found := re.match("pcm_([suf])([0-9]+)", codec.canonical_name):
        return pcm_name(int(found[2]), is_integer=found[1] != "f")
    return _CODECS.get(codec.canonical_name, codec.long_name)


def _with_libsndfile(
    descriptor: int, codec: str, stack: ExitStack
) -> tuple[Header, Iterator[Block]]:
    file = stack.enter_context(soundfile.SoundFile(_Nameless(descriptor)))
    header = Header(file.samplerate, file.channels, codec, file.frames / file.samplerate).checked()

    def blocks() -> Iterator[Block]:
        while len(block := file.read(header.block_frames, "float32", always_2d=True)):
            yield block.T

    return header, blocks()


def _side_by_side(tracks: list[Track], header: Header) -> Iterator[Block]:
    start_s = min(track.start_s for track in tracks)
    sources = [
        _in_blocks(
            track.blocks(header.sample_rate_hz, track.start_s - start_s), header.block_frames
        )
        for track in tracks
    ]
    if len(sources) == 1:
        yield from sources[0]
        return
    for parts in zip_longest(*sources):
        frames = max(part.shape[1] for part in parts if part is not None)
        block, row = np.zeros((header.channels, frames), np.float32), 0
        for track, part in zip(tracks, parts, strict=True):
            if part is not None:
                block[row : row + track.channels, : part.shape[1]] = part
            row += track.channels
        yield block


def _in_blocks(pieces: Iterable[Block], frames: int) -> Iterator[Block]:
    held: list[Block] = []
    count = 0
    for piece in pieces:
        while count + piece.shape[1] >= frames:
            yield np.concatenate([*held, piece[:, : frames - count]], axis=1)
            piece, held, count = piece[:, frames - count :], [], 0
        held.append(piece)
        count += piece.shape[1]
    if count:
        yield np.concatenate(held, axis=1)


class _Nameless(io.RawIOBase):
    """An open file with a position of its own, and no name for a decoder to guess from."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._position = descriptor, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = os.pread(self._descriptor, len(buffer), self._position)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        base = (0, self._position, os.fstat(self._descriptor).st_size)[whence]
        self._position = min(max(0, base + offset), 1 << 60)
        return self._position
