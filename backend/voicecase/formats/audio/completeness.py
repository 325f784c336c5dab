"""Whether a file is all there, for the containers whose reader stops early without a word."""

import os
import re
from math import prod

from voicecase.formats.audio.info import Findings

_UNKNOWN_SIZE = 0xFFFFFFFF
_LONGEST_OGG_PAGE = 65_307
_SPHERE_FIELDS = (b"sample_count", b"channel_count", b"sample_n_bytes")


def check_complete(descriptor: int, held_s: float, findings: Findings) -> None:
    size, head = os.fstat(descriptor).st_size, os.pread(descriptor, 1024, 0)
    if (declared := _declared_bytes(head)) > size + 8:
        findings.ends_early(held_s, held_s * declared / size)
    elif head.startswith(b"OggS") and _ends_inside_page(descriptor, size):
        findings.warn(f"The file is cut off at {held_s:.1f} s. Ask for a complete copy.")


def _declared_bytes(head: bytes) -> int:
    if head.startswith(b".snd") and (size := int.from_bytes(head[8:12])) != _UNKNOWN_SIZE:
        return int.from_bytes(head[4:8]) + size
    if head.startswith(b"riff") and head[23:24] == b"\0":  # Wave64
        return int.from_bytes(head[16:24], "little")
    if head.startswith(b"RF64") and head[27:28] == b"\0":
        return int.from_bytes(head[20:28], "little") + 8
    if head.startswith(b"NIST_1A") and b"embedded" not in head:
        found = [re.search(name + rb" -i ([0-9]{1,12})", head) for name in _SPHERE_FIELDS]
        return len(head) + prod(int(each[1]) if each else 0 for each in found)
    if head.startswith(b"\x1a\x45\xdf\xa3") and (at := head.find(b"\x18\x53\x80\x67\x01\0")) > 0:
        return at + 12 + int.from_bytes(head[at + 5 : at + 12])  # the Matroska segment
    if head.startswith(b"caff") and (at := head.find(b"data\0")) > 0:
        return at + 12 + int.from_bytes(head[at + 4 : at + 12])
    return 0


def _ends_inside_page(descriptor: int, size: int) -> bool:
    tail = os.pread(descriptor, _LONGEST_OGG_PAGE, max(0, size - _LONGEST_OGG_PAGE))
    page = tail[max(0, tail.rfind(b"OggS\0")) :]
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
