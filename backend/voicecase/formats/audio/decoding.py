"""Choosing a decoder by a file's content, and reading all its tracks. Runs in the child only."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import zip_longest

import av
import numpy as np
import soundfile
from av.container import InputContainer

from voicecase.formats.audio.completeness import check_complete, finished_head
from voicecase.formats.audio.content import Content, Nameless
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
_MISREAD_WAV = {0x38: "NMS ADPCM", 0x40: "G.721"}
_BIG_ENDIAN_WAV = _MISREAD_WAV | {
    2: "Microsoft ADPCM",
    6: "G.711 A-law",
    7: "G.711 µ-law",
    0x11: "IMA ADPCM",
    0x31: "GSM 06.10",
}
_MISREAD_AU = {23: "G.721", 25: "G.723 ADPCM at 24 kbit/s", 26: "G.723 ADPCM at 40 kbit/s"}
_CONVERT_FIRST = {
    rb"NIST_1A.*embedded-shorten": "NIST SPHERE with Shorten compression, which cannot be read. "
    "Convert it to WAV with the LDC's sph2pipe",
    rb"\x02?#!SILK": "a SILK voice message, as WeChat and QQ save them, which cannot be read. "
    "Convert it to WAV with a SILK v3 decoder",
    rb"[\x02\x03]ds2": "a DSS Pro dictation, which cannot be read. "
    "Export it as WAV with the recorder's own program",
    rb"MS_VOICE": "a Sony voice file, which cannot be read. "
    "Export it as WAV with the recorder's own program",
}
_NOTICEABLE_S = 0.3
"""More than any codec's own delay."""
_UNKNOWN = (
    "is not in an audio or video format that can be read, or its header is damaged. "
    "Export it again, as WAV if you can, from the device or program that made it."
)
_UNFINISHED = (
    "is an MP4 file whose index is missing or damaged, as when a recording or a copy is "
    "interrupted. Ask for a complete copy."
)


def decode(
    content: Content, findings: Findings, stack: ExitStack
) -> tuple[Header, Iterator[Block]]:
    """A file's header, and its samples in blocks of `header.block_frames`."""
    layout = wav_layout(content)
    header, blocks = _open(layout.content if layout else content, layout, findings, stack)

    def checked() -> Iterator[Block]:
        held_s = 0.0
        for block in blocks:
            held_s += block.shape[1] / header.sample_rate_hz
            yield block
        if layout is None:
            check_complete(content, held_s, findings)
        else:
            layout.report(held_s, findings)

    return header, checked()


def _open(
    content: Content, layout: WavLayout | None, findings: Findings, stack: ExitStack
) -> tuple[Header, Iterator[Block]]:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    head, finished = content.read(0, 1024), finished_head(content)
    for pattern, kind in _CONVERT_FIRST.items():
        if re.match(pattern, head, re.DOTALL):
            raise Unreadable(f"is {kind}, and keep the original with it.")
    if (layout or content.version > 1) and (codec := _misread_by_ffmpeg(head, layout)):
        with suppress(soundfile.SoundFileError):
            return _with_libsndfile(content, codec, stack)
    if layout is not None:
        options["ignore_length"] = str(int(layout.held_bytes > layout.declared_bytes))

    def open_container(**more: str) -> InputContainer:
        file = Nameless(content, finished)
        return stack.enter_context(
            av.open(file, "r", container_options=options | more, metadata_errors="ignore")
        )

    try:
        first = open_container()
        if first.format.name == "aac":  # its parser would hide where bytes were passed over
            options["fflags"] = "+noparse+nofillin"
            first = open_container()
    except av.FFmpegError:
        is_mp4 = head[4:8] == b"ftyp"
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
    tracks = [
        Track(first if n == usable[0] else open_container(), n, findings, content.version)
        for n in usable
    ]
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
    is_mp4 = first.format.name.startswith("mov")
    _note_late_start(first, min(track.start_s for track in tracks), is_mp4, findings)
    if is_mp4:
        with suppress(av.FFmpegError):
            unedited = open_container(ignore_editlist="1").streams.audio
            _note_edit(streams[usable[0]], unedited[usable[0]], findings)
    return header, _side_by_side(tracks, header)


def _misread_by_ffmpeg(head: bytes, layout: WavLayout | None) -> str | None:
    """The name of an encoding that it turns into noise or distorts, without an error."""
    if layout is not None:
        return (_BIG_ENDIAN_WAV if layout.byte_order == ">" else _MISREAD_WAV).get(layout.encoding)
    # Its own AU files, which it does read rightly, have eight empty bytes of annotation.
    if head.startswith(b".snd") and head[7:8] + head[24:32] != b"\x20" + bytes(8):
        return _MISREAD_AU.get(int.from_bytes(head[12:16]))
    return None


def _note_late_start(
    file: InputContainer, start_s: float, is_mp4: bool, findings: Findings
) -> None:
    player_s = 0 if is_mp4 else (file.start_time or 0) / av.time_base
    if (late_s := start_s - player_s) > _NOTICEABLE_S:
        findings.warn(
            f"The sound starts {late_s:.1f} s into the file. Times here count from the start of "
            f"the sound, so add {late_s:.1f} s to find them in a player."
        )


def _note_edit(shown: av.AudioStream, stored: av.AudioStream, findings: Findings) -> None:
    shown_s, stored_s = (float((s.duration or 0) * (s.time_base or 0)) for s in (shown, stored))
    if abs(stored_s - shown_s) > _NOTICEABLE_S:
        findings.warn(
            f"The file has been edited: it stores {stored_s:.1f} s of sound, and its edit list "
            f"plays {shown_s:.1f} s. Only what it plays was read. Ask for the unedited recording."
        )


def _codec_name(codec: av.Codec) -> str:
    if found := re.match("pcm_([suf])([0-9]+)", codec.canonical_name):
        return pcm_name(int(found[2]), is_integer=found[1] != "f")
    return _CODECS.get(codec.canonical_name, codec.long_name)


def _with_libsndfile(
    content: Content, codec: str, stack: ExitStack
) -> tuple[Header, Iterator[Block]]:
    file = stack.enter_context(soundfile.SoundFile(Nameless(content)))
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
