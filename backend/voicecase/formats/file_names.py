"""Finding the file that a manifest means, when it was typed on another machine.

Windows and macOS ignore letter case, macOS stores accents as separate characters, and an absolute
path names a folder that has since moved. A name that could mean two files is refused.
"""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from voicecase.engine.errors import Refusal
from voicecase.formats.folders import MAX_FILES

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _several(name: str, candidates: Iterable[str]) -> Refusal:
    listed = " or ".join(sorted(candidates)[:3])
    return Refusal(f'"{name}" could mean {listed}. Write its path exactly.')


class LocalFiles:
    """Any file on this machine, named relative to a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, name: str) -> Path:
        typed = name.replace("\\", "/")
        parts = [part for part in typed.split("/") if part]
        try:
            for exact in (self._folder / name, self._folder / typed):
                if exact.is_file():
                    return exact
            if re.match(r"[A-Za-z]:/|//", typed):  # from Windows: try ever shorter ends of it
                searches = [(self._folder, parts[start:]) for start in range(1, len(parts))]
            else:
                searches = [(Path("/") if typed.startswith("/") else self._folder, parts)]
            for folder, rest in searches:
                if found := self._walk(folder, rest, name):
                    return found
            if len(parts) == 1 and (below := self._below.get(_loose(name))):
                if len(below) > 1:
                    raise _several(name, (str(each.relative_to(self._folder)) for each in below))
                return below[0]
        except OSError as error:
            raise Refusal(f'"{name}" cannot be opened: {error.strerror}.') from error
        raise Refusal(
            f'"{name}" was not found. Paths start from the folder of the manifest, '
            f"{self._folder.resolve()}."
        )

    @cached_property
    def _below(self) -> dict[str, list[Path]]:
        """The files in the subfolders, by name. None, if there are too many to list."""
        found = defaultdict(list)
        files = (Path(top, name) for top, _, names in os.walk(self._folder) for name in names)
        for count, path in enumerate(files):
            if count == MAX_FILES:
                return {}
            found[_loose(path.name)].append(path)
        return found

    def _walk(self, path: Path, parts: list[str], name: str) -> Path | None:
        for part in parts:
            names = [part] if (path / part).exists() else self._listing(path).get(_loose(part))
            if not names:
                return None
            if len(names) > 1:
                raise _several(name, names)
            path /= names[0]
        return path if path.is_file() else None

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            self._listings[folder] = defaultdict(list)
            for child in folder.iterdir() if folder.is_dir() else ():
                self._listings[folder][_loose(child.name)].append(child.name)
        return self._listings[folder]


class ListedFiles:
    """A closed list of relative paths. Whatever is asked for, the answer is one of them.

    `folder` is the manifest's place among them, or None if it came separately.
    """

    def __init__(self, paths: Iterable[str], folder: str | None) -> None:
        self._folder = folder
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._endings: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            parts = _loose(path).split("/")
            self._whole["/".join(parts)].append(path)
            for start in range(len(parts)):
                self._endings["/".join(parts[start:])].append(path)

    def find(self, name: str) -> str:
        typed = posixpath.normpath(name.replace("\\", "/"))
        placed = posixpath.normpath(posixpath.join(self._folder or "", typed))
        found = self._whole.get(_loose(placed), [])
        if placed in found:
            return placed
        if not found and (self._folder is None or _ABSOLUTE.match(typed)):
            found = self._by_ending([part for part in _loose(typed).split("/") if part != ".."])
        elif not found and "/" not in typed:
            below = posixpath.join(self._folder or "", "")
            found = [
                each for each in self._endings.get(_loose(typed), []) if each.startswith(below)
            ]
        if len(found) > 1:
            raise _several(name, found)
        if not found:
            raise Refusal(f'"{name}" is not among the files. Correct the name, or add the file.')
        return found[0]

    def _by_ending(self, parts: list[str]) -> list[str]:
        """Files whose path ends with the name, or with whose path the name ends."""
        if found := self._endings.get("/".join(parts)):
            return found
        ends = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return next((self._whole[end] for end in ends if end in self._whole), [])
