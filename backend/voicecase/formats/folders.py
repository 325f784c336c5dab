"""Many files at once, from a zip or from a folder: their relative paths, sizes and contents.

Nothing is ever written under a path from a zip, and nothing is read from outside a folder's root.
"""

import errno
import os
import posixpath
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from voicecase.engine.errors import Refusal

MAX_FILES = 200_000
MAX_PATH_LENGTH = 500
MAX_FILE_BYTES = 4 << 30
MAX_EXPANSION = 50
"""Audio packs by a factor of two or so, and TextGrids by fifteen."""

_FREE_EXPANSION_BYTES = 256 << 20
_MAX_INDEX_BYTES = 64 << 20
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


def tidy_path(name: str) -> str | None:
    """A relative path with forward slashes, or None for what operating systems leave in folders."""
    path = posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")
    if not path or any(p.startswith((".", "~$")) or p.lower() in _CLUTTER for p in path.split("/")):
        return None
    if len(path) > MAX_PATH_LENGTH or any(c == "\0" or "\ud800" <= c <= "\udfff" for c in path):
        raise Refusal(
            f"The name {path[:80]!a} is longer than {MAX_PATH_LENGTH} characters, "
            "or is not valid text. Rename the file."
        )
    return path


def listing(files: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Each file's size in bytes, by its tidy path."""
    sizes: dict[str, int] = {}
    for count, (name, size_bytes) in enumerate(files, start=1):
        if count > MAX_FILES:
            raise Refusal(f"There are more than {MAX_FILES:,} files. Import them in parts.")
        if path := tidy_path(name):
            if path in sizes:
                raise Refusal(f'There are two files named "{path}". Rename or remove one.')
            sizes[path] = size_bytes
    if not sizes:
        raise Refusal("There are no files in it. Choose the folder that holds the recordings.")
    return sizes


class ServerFolder:
    """A folder under a root. A link is followed only to a file that is under the root too."""

    def __init__(self, root: Path, folder: str) -> None:
        self._root = root.resolve()
        found = self._inside(self._root / folder.replace("\\", "/"))
        if found is None or not found.is_dir():
            raise Refusal(f'There is no folder "{folder}" under {root}.')
        self._folder = found

    def sizes(self) -> dict[str, int]:
        return listing(
            (Path(parent, name).relative_to(self._folder).as_posix(), file.stat().st_size)
            for parent, _, names in os.walk(self._folder)
            for name in names
            if (file := self._inside(Path(parent, name))) and file.is_file()
        )

    def modified_ms(self, path: str) -> int:
        """A copy can keep its date, so this is when anything about the file last changed."""
        try:
            return (self._folder / path).stat().st_ctime_ns // 10**6
        except OSError:
            return 0

    def subfolders(self) -> list[str]:
        try:
            decoder_pool = [child for child in self._folder.iterdir() if not child.is_symlink()]
        except OSError as error:
            raise Refusal(f"{self._folder} cannot be read: {error.strerror}.") from error
        return sorted(c.name for c in decoder_pool if c.is_dir() and tidy_path(c.name))

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        file = self._inside(self._folder / path)
        if file is None or not file.is_file():
            raise Refusal(f"{path} is no longer in the server folder.")
        if not os.access(file, os.R_OK):
            raise Refusal(f"The server has no permission to read {path}.")
        with file.open("rb") as content:
            yield content

    def _inside(self, path: Path) -> Path | None:
        try:
            real = path.resolve(strict=True)
        except (OSError, ValueError, RuntimeError):
            return None
        return real if real.is_relative_to(self._root) else None


class BoundedReads:
    """zipfile reads a whole index at once, however many entries it claims."""

    def __init__(self, file: IO[bytes], max_bytes: int, refusal: str) -> None:
        self._file, self._max_bytes, self._refusal = file, max_bytes, refusal
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > self._max_bytes:
            raise Refusal(self._refusal)
        return self._file.read(size)


class ZipFolder:
    def __init__(self, archive: zipfile.ZipFile, size_bytes: int) -> None:
        members = [
            member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))
        ]
        if any(member.flag_bits & 1 for member in members):
            raise Refusal("The zip has a password. Unpack it and drop the folder instead.")
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise Refusal("The zip uses an unusual compression. Unpack it and drop the folder.")
        if sum(m.file_size for m in members) > MAX_EXPANSION * size_bytes + _FREE_EXPANSION_BYTES:
            raise Refusal(
                f"The zip would unpack to more than {MAX_EXPANSION} times its size, "
                "which recordings do not. Unpack it and drop the folder instead."
            )
        self._archive = archive
        self._sizes = listing((member.filename, member.file_size) for member in members)
        self._members = {tidy_path(member.filename): member for member in members}

    def sizes(self) -> dict[str, int]:
        return self._sizes

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        try:
            with self._archive.open(self._members[path]) as content:
                yield content
        except _ZIP_ERRORS as error:
            if isinstance(error, OSError) and error.errno != errno.EINVAL:
                raise  # a fault of the disk, not of the zip
            raise Refusal(f"{path} is damaged inside the zip. Make the zip again.") from error


@contextmanager
def open_zip(file: IO[bytes]) -> Iterator[ZipFolder]:
    size_bytes = file.seek(0, os.SEEK_END)
    too_many = f"The zip lists more than {MAX_FILES:,} files. Import them in parts."
    try:
        archive = zipfile.ZipFile(BoundedReads(file, _MAX_INDEX_BYTES, too_many))
    except _ZIP_ERRORS as error:
        raise Refusal("This is not a zip file, or not all of one. Make it again.") from error
    with archive:
        yield ZipFolder(archive, size_bytes)
