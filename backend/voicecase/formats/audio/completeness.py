"""Whether a file is all there, and all one, where a reader would stop early without a word."""

import re
from math import prod

from voicecase.formats.audio.content import Content, id3_bytes
from voicecase.formats.audio.info import Findings

_UNKNOWN_SIZE = 0xFFFFFFFF
_STREAMING_SIZE = 0x7F000000
_LONGEST_OGG_PAGE = 65_307
_SPHERE_FIELDS = (b"sample_count", b"channel_count", b"sample_n_bytes")
_EBML, _SEGMENT, _CLUSTER = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
_MOST_ELEMENTS = 5_000_000


def check_complete(content: Content, held_s: float, findings: Findings) -> None:
    head = content.read(0, 1024)
    if (declared := _declared_bytes(head, content.size)) > content.size + 8:
        findings.ends_early(held_s, held_s * declared / content.size)
    elif declared:
        check_alone(content, declared, held_s, findings)
    elif (end := _walked_end(content, head)) > content.size:
        findings.warn(f"The file is cut off at {held_s:.1f} s. Ask for a complete copy.")
    else:
        check_alone(content, end, held_s, findings)


def check_alone(content: Content, end: int, held_s: float, findings: Findings) -> None:
    """Warn if another file of the same format starts where this one ends."""
    head, after = content.read(0, 8), content.read(end, 10)
    after = content.read(end + id3_bytes(after), 16)
    if (b"ftyp" if head[4:] == b"ftyp" else head[:4]) in after:
        findings.is_joined(held_s)


def finished_head(content: Content) -> bytes:
    """The header with true sizes, if an AIFF or Wave64 file was written to a pipe."""
    head = bytearray(content.read(0, 4096))
    if head.startswith(b"riff") and head[23:24] != b"\0" and (data := head.find(b"data\xf3")) > 0:
        head[16:24] = content.size.to_bytes(8, "little")
        head[data + 16 : data + 24] = (content.size - data).to_bytes(8, "little")
        return bytes(head)
    common, sound = head.find(b"COMM"), head.find(b"SSND")
    if not head.startswith(b"FORM") or not 0 < common < sound < len(head) - 16:
        return b""
    declared, held = int.from_bytes(head[sound + 4 : sound + 8]), content.size - sound - 8
    if (declared > 8 and not declared >= _STREAMING_SIZE > held) or content.size > _UNKNOWN_SIZE:
        return b""
    head[4:8] = (content.size - 8).to_bytes(4)
    head[sound + 4 : sound + 8] = held.to_bytes(4)
    return bytes(head)


def _declared_bytes(head: bytes, size: int) -> int:
    if head.startswith(b".snd") and (data := int.from_bytes(head[8:12])) != _UNKNOWN_SIZE:
        return int.from_bytes(head[4:8]) + data
    if head.startswith(b"FORM") and (form := int.from_bytes(head[4:8])) > 100:
        return 0 if form >= _STREAMING_SIZE > size else form + 8
    if head.startswith(b"riff") and head[23:24] == b"\0":  # Wave64
        return int.from_bytes(head[16:24], "little")
    if head.startswith(b"RF64") and head[27:28] == b"\0":
        return int.from_bytes(head[20:28], "little") + 8
    if head.startswith(b"NIST_1A") and b"embedded" not in head:
        found = [re.search(name + rb" -i ([0-9]{1,12})", head) for name in _SPHERE_FIELDS]
        return len(head) + prod(int(each[1]) if each else 0 for each in found)
    return 0


def _walked_end(content: Content, head: bytes) -> int:
    """Where the first file ends, which is past the size if it is cut off."""
    if head.startswith(b"OggS"):
        return content.size + _ends_inside_page(content)
    if head.startswith(_EBML):
        return _matroska_end(content)
    if head.startswith(b"caff"):
        return _caf_end(content)
    return _mp4_end(content) if head[4:8] == b"ftyp" else content.size


def _ends_inside_page(content: Content) -> bool:
    tail = content.read(max(0, content.size - _LONGEST_OGG_PAGE), _LONGEST_OGG_PAGE)
    page = tail[max(0, tail.rfind(b"OggS\0")) :]
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])


def _matroska_end(content: Content) -> int:
    """A recorder that writes as it goes leaves the sizes of the segment and its clusters open."""
    position = 0
    for _ in range(_MOST_ELEMENTS):
        data = content.read(position, 16)
        if not data or (position and data.startswith(_EBML)):
            return position
        name_bytes = 9 - data[0].bit_length()
        size_bytes = 9 - (data[name_bytes:] or b"\x80")[0].bit_length()
        if name_bytes > 4 or size_bytes > 8:
            break  # damage, which the reader reports
        position += name_bytes + size_bytes
        most = (1 << 7 * size_bytes) - 1
        size = int.from_bytes(data[name_bytes : name_bytes + size_bytes]) & most
        if size != most or not data.startswith((_SEGMENT, _CLUSTER)):
            position += size
    return content.size


def _mp4_end(content: Content) -> int:
    position = 0
    for _ in range(_MOST_ELEMENTS):
        data = content.read(position, 16)
        if len(data) < 8 or (position and data[4:8] == b"ftyp"):
            return position
        size = int.from_bytes(data[:4])
        size = int.from_bytes(data[8:]) if size == 1 else size
        if size < 8 or not data[4:8].isalnum():
            break  # the last box, or a maker's own trailer
        position += size
    return content.size


def _caf_end(content: Content) -> int:
    position = 8
    for _ in range(_MOST_ELEMENTS):
        data = content.read(position, 12)
        if len(data) < 12 or data.startswith(b"caff"):
            return position
        if (size := int.from_bytes(data[4:], signed=True)) < 0 or not data[:4].isalnum():
            break
        position += 12 + size
    return content.size
