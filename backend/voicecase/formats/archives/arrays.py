"""Named arrays as bytes: a line of JSON with their names, types and shapes, then their data.

A CRC-32 in the first four bytes covers the rest. Arrays are read in place, and are read-only.
"""

import hashlib
import json
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicecase.engine.arrays import Arrays

_ALIGNMENT = 64


def array_chunks(arrays: Arrays) -> list[bytes | memoryview]:
    """The encoded arrays in pieces, which spares a copy when writing."""
    plain = {name: np.asarray(array, order="C") for name, array in sorted(arrays.items())}
    header = json.dumps([[name, array.dtype.str, array.shape] for name, array in plain.items()])
    chunks: list[bytes | memoryview] = [header.encode() + b" " * _padding(len(header) + 5) + b"\n"]
    for array in plain.values():
        chunks += [array.reshape(-1).view(np.uint8).data, bytes(_padding(array.nbytes))]
    checksum = 0
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
    return [checksum.to_bytes(4, "little"), *chunks]


def parse_arrays(data: bytes) -> dict[str, NDArray[Any]]:
    """Raises ValueError if the bytes are damaged."""
    if zlib.crc32(memoryview(data)[4:]) != int.from_bytes(data[:4], "little"):
        raise ValueError("the arrays do not match their checksum")
    offset, arrays = data.index(b"\n", 4) + 1, {}
    for name, kind, shape in json.loads(data[4:offset]):
        arrays[name] = np.frombuffer(data, kind, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes + _padding(arrays[name].nbytes)
    return arrays


def arrays_sha256(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for chunk in array_chunks(arrays):
        digest.update(chunk)
    return digest.hexdigest()


def _padding(size: int) -> int:
    return -size % _ALIGNMENT
