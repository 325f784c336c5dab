"""Work already done, kept as files that may vanish at any moment.

Entries are grouped by the SHA-256 of the recording that they come from. Entries that come from
many recordings, such as training stages, are grouped under a list of those recordings, so that
forgetting a recording reaches them too.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from voicecase.engine.arrays import Arrays
from voicecase.formats.archives.arrays import array_chunks, parse_arrays
from voicecase.formats.files import replacing

_SOURCES = "sources"


def key_of(*parts: object) -> str:
    """Stands for the values alone. Seeds and the split of speakers come from it too."""
    return hashlib.sha256(_spelt(parts).encode(errors="surrogatepass")).hexdigest()[:40]


def _spelt(value: object) -> str:
    """One spelling for equal values, whatever their types: 5 and 5.0, a list and a tuple."""
    match value:
        case str():
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        case None:
            return "None"
        case int() | np.integer():
            return f"{int(value):d}"
        case float() | np.floating():
            return f"{int(value):d}" if float(value).is_integer() else float(value).hex()
        case bytes():
            return hashlib.sha256(value).hexdigest()
        case tuple() | list():
            return f"({', '.join(map(_spelt, value))}{',' * (len(value) == 1)})"
        case np.ndarray():
            return _spelt(value.tolist())
        case Mapping():
            return _spelt(list(value.items()))
        case BaseModel():
            return _spelt(dict(value))
        case _ if is_dataclass(value):
            return _spelt({each.name: getattr(value, each.name) for each in fields(value)})
    raise TypeError(f"a {type(value).__name__} cannot be part of a key")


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
    """Work is shelved by the recordings that it came from, so that it can be erased with them."""

    folder: Path

    def of_recording(self, sha256: str) -> Shelf:
        return Shelf(self.folder / "recordings" / sha256)

    def of_recordings(self, sha256s: Iterable[str]) -> Shelf:
        sources = "\n".join(sorted(set(sha256s)))
        return Shelf(self.folder / "training" / key_of(sources), sources)

    def listening(self, sha256: str, version: str) -> Path:
        """The folder for a recording's decoded copy."""
        return self.folder / "listening" / f"{sha256}-{version}"

    def sources(self) -> set[str]:
        """Every file that something here was computed from."""
        return {sha256 for _, own in self._shelves() for sha256 in own}

    def forget(self, sha256s: Set[str]) -> None:
        """Erase everything that was computed from any of these files."""
        for folder, own in self._shelves() if sha256s else ():
            if not own or not sha256s.isdisjoint(own):
                shutil.rmtree(folder, ignore_errors=True)

    def _shelves(self) -> Iterator[tuple[Path, list[str]]]:
        for kind in ("recordings", "listening"):
            yield from ((each, [each.name[:64]]) for each in self.folder.glob(f"{kind}/*/"))
        for folder in self.folder.glob("training/*"):
            try:
                yield folder, (folder / _SOURCES).read_text().split()
            except FileNotFoundError:
                yield folder, []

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
        for shelf in self.folder.glob("*/*/"):
            with suppress(OSError):  # it was used or erased meanwhile
                if all(path.name == _SOURCES for path in shelf.iterdir()):
                    (shelf / _SOURCES).unlink(missing_ok=True)
                    shelf.rmdir()
