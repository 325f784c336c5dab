"""Work already done, kept as files that may vanish at any moment.

Entries are grouped by the SHA-256 of the recording that they come from. Entries that come from
many recordings, such as training stages, are grouped under a list of those recordings, so that
forgetting a recording reaches them too.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from voicecase.engine.arrays import Arrays
from voicecase.formats.arrays import array_chunks, parse_arrays
from voicecase.formats.files import replacing

_SOURCES = "sources"


def key_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:40]


@dataclass(frozen=True)
class Shelf:
    """The entries that come from one recording, or from one set of them."""

    folder: Path
    sources: str = ""

    def get(self, key: str) -> Arrays | None:
        try:
            os.utime(self.folder / key)
            return parse_arrays((self.folder / key).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def has(self, key: str) -> bool:
        return (self.folder / key).exists()

    def put(self, key: str, arrays: Arrays) -> Arrays:
        with suppress(FileNotFoundError):  # the shelf was cleared meanwhile
            self.folder.mkdir(parents=True, exist_ok=True)
            if self.sources and not (self.folder / _SOURCES).exists():
                with replacing(self.folder / _SOURCES) as file:
                    file.write(self.sources.encode())
            with replacing(self.folder / key) as file:
                file.writelines(array_chunks(arrays))
        return arrays

    def remember(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        found = self.get(key)
        return self.put(key, compute()) if found is None else found


@dataclass(frozen=True)
class Cache:
    folder: Path

    def of_recording(self, sha256: str) -> Shelf:
        return Shelf(self.folder / "recordings" / sha256)

    def of_recordings(self, sha256s: Iterable[str]) -> Shelf:
        sources = "\n".join(sorted(set(sha256s)))
        return Shelf(self.folder / "training" / key_of(sources), sources)

    def forget(self, sha256: str) -> None:
        """Erase everything that was computed from this file."""
        shutil.rmtree(self.of_recording(sha256).folder, ignore_errors=True)
        for folder in self.folder.glob("training/*"):
            with suppress(FileNotFoundError):
                if sha256 not in (folder / _SOURCES).read_text():
                    continue
            shutil.rmtree(folder, ignore_errors=True)

    def trim(self, max_bytes: int) -> None:
        """Delete the least recently used files until the rest fit."""
        entries = []
        for folder, _, names in os.walk(self.folder):
            for path in (Path(folder, name) for name in names if name != _SOURCES):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    entries.append((status.st_mtime, status.st_size, path))
        excess = sum(size for _, size, _ in entries) - max_bytes
        for _, size, path in sorted(entries):
            if excess <= 0:
                break
            path.unlink(missing_ok=True)
            excess -= size
