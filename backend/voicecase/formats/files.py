"""Files by their content, and written whole or not at all."""

import hashlib
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

_SETTLED_S, _TRUSTED_S = 1, 600
_READING = [threading.Lock() for _ in range(64)]
"""Requests that come at once for one file wait for one reading of it."""


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def recent_sha256(path: Path) -> str:
    """Reads the file again only if it has been touched, or after ten minutes."""
    status = path.stat()
    if time.time() - status.st_ctime < _SETTLED_S:  # a further change could leave the same times
        return file_sha256(path)
    state = status.st_ino, status.st_size, status.st_ctime_ns, time.monotonic() // _TRUSTED_S
    with _READING[hash(path) % len(_READING)]:
        return _remembered_sha256(path, state)


@lru_cache(maxsize=16384)
def _remembered_sha256(path: Path, state: object) -> str:
    return file_sha256(path)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place only once all of it is written."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
