"""Files that never change, kept under their SHA-256.

A file is on disk before the row that names it commits. Until then a pin protects it, so deleting
one case cannot take a file that another is just uploading. A pin whose process has died protects
nothing, and its file goes unless the row did commit.
"""

import hashlib
import io
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from uuid import uuid4

from filelock import FileLock, Timeout
from sqlalchemy import Engine
from sqlalchemy.orm import Session

from voicecase.app.core.database import after_commit, after_rollback, after_transaction, transaction
from voicecase.app.storage.file_references import referenced_files
from voicecase.engine.errors import Refusal
from voicecase.formats.files import recent_sha256

_SHA256 = re.compile("[0-9a-f]{64}")
_WAY_OUT = "Ask the lab admin to run `voicecase verify` and mend it from a backup."


@dataclass(frozen=True)
class StoredFile:
    sha256: str
    size_bytes: int


class FileStore:
    def __init__(self, folder: Path, scratch_folder: Path, engine: Engine) -> None:
        self.folder = folder
        self._scratch = scratch_folder
        self._engine = engine
        self._placing = FileLock(folder / "placing.lock")
        self.deletions = FileLock(folder / "deleting.lock")
        """A backup holds this, and no file is deleted until `finish_discards`."""

    def put(self, db: Session, source: bytes | Path | IO[bytes]) -> StoredFile:
        """Store a copy, durably. It is safe from deletion until the transaction ends."""
        if isinstance(source, Path):
            with source.open("rb") as stream:
                return self.put(db, stream)
        holder = self._holder(db)
        incoming = self._scratch / f"incoming.{uuid4().hex}.{holder}"
        try:
            stored = copy_durably(
                io.BytesIO(source) if isinstance(source, bytes) else source, incoming
            )
            target = self.location(stored.sha256)
            pin = self._scratch / f"pin.{stored.sha256}.{holder}"
            after_transaction(db, lambda: pin.unlink(missing_ok=True))
            with self._placing:
                pin.touch()
                if not target.exists():
                    self._delete_on_rollback(db, stored.sha256)
                target.parent.mkdir(exist_ok=True)
                incoming.replace(target)  # which also mends a damaged copy
        finally:
            incoming.unlink(missing_ok=True)
        flush_folder(target.parent)
        flush_folder(self.folder)
        return stored

    def location(self, sha256: str) -> Path:
        """Where a file belongs, whether or not it is there."""
        if not _SHA256.fullmatch(sha256):
            raise Refusal("A stored file is named by a SHA-256 of 64 hexadecimal digits.")
        return self.folder / sha256[:2] / sha256

    def path(self, sha256: str) -> Path:
        """The path, once the content is seen to have its hash still."""
        path = self.location(sha256)
        if not path.is_file():
            raise Refusal(f"The stored file {sha256} is missing. {_WAY_OUT}")
        if recent_sha256(path) != sha256:
            raise Refusal(f"The stored file {sha256} is damaged. {_WAY_OUT}")
        return path

    def hashes(self) -> Iterator[str]:
        return (path.name for path in self.folder.glob("??/*") if _SHA256.fullmatch(path.name))

    def pinned(self) -> set[str]:
        """The files whose rows have yet to commit."""
        return {path.name.split(".")[1] for path in self._scratch.glob("pin.*")}

    def discard(self, db: Session, hashes: Iterable[str]) -> None:
        """After the commit, delete those of these files that nothing refers to."""
        candidates = set(hashes)
        note = self._scratch / f"discard.{uuid4().hex}"
        with suppress(OSError):  # a full disk must not stop the purge that would free it
            note.write_text("\n".join(candidates))  # in case we crash just after the commit
        after_commit(db, lambda: self._delete_or_note(candidates, note))

    def finish_discards(self) -> None:
        """Carry out the deletions that a backup or a crash put off."""
        self._release_dead_holders()
        for note in self._scratch.glob("discard.*"):
            with suppress(FileNotFoundError):
                self._delete_or_note(set(_SHA256.findall(note.read_text())), note)

    def delete_unreferenced(self, candidates: set[str]) -> None:
        self._delete_or_note(candidates, self._scratch / f"discard.{uuid4().hex}")

    def _holder(self, db: Session) -> str:
        """Names a lock that is held for as long as this transaction lives."""
        if "holder" not in db.info:
            lock = self._holders_lock(name := uuid4().hex)
            lock.acquire()
            after_transaction(db, lambda: Path(lock.lock_file).unlink(missing_ok=True))
            after_transaction(db, lock.release)
            db.info["holder"] = name
        return db.info["holder"]

    def _holders_lock(self, holder: str) -> FileLock:
        return FileLock(self._scratch / f"holder.{holder}", timeout=0, thread_local=False)

    def _release_dead_holders(self) -> None:
        held = defaultdict(list)
        for path in (*self._scratch.glob("pin.*"), *self._scratch.glob("incoming.*")):
            held[path.suffix[1:]].append(path)
        for holder, paths in held.items():
            with suppress(Timeout), self._holders_lock(holder) as lock:
                names = " ".join(path.name for path in paths)
                (self._scratch / f"discard.{holder}").write_text(names)
                for path in (*paths, Path(lock.lock_file)):
                    path.unlink(missing_ok=True)

    def _delete_or_note(self, candidates: set[str], note: Path) -> None:
        try:
            with self.deletions.acquire(timeout=1), self._placing, transaction(self._engine) as db:
                unpinned = candidates - self.pinned()  # pins first: one goes only after its commit
                for sha256 in unpinned - referenced_files(db, unpinned):
                    self.location(sha256).unlink(missing_ok=True)
        except Timeout:
            note.write_text("\n".join(candidates))
        else:
            note.unlink(missing_ok=True)

    def _delete_on_rollback(self, db: Session, sha256: str) -> None:
        """A refused upload, or the result of a job whose case was purged, must not stay."""
        new_files: set[str] = db.info.setdefault("new_files", set())
        if not new_files:
            after_rollback(db, lambda: self.delete_unreferenced(new_files))
        new_files.add(sha256)


def copy_durably(source: IO[bytes], path: Path) -> StoredFile:
    """Write a new, read-only file, hashing it on the way."""
    digest, size = hashlib.sha256(), 0
    with path.open("xb") as target:
        while block := source.read(1 << 20):
            digest.update(block)
            size += target.write(block)
        target.flush()
        os.fsync(target.fileno())
    path.chmod(0o400)
    return StoredFile(digest.hexdigest(), size)


def flush_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
