"""A case bundle's container: a zip archive whose index gives its version and each file's hash.

The laboratory signs the index, and so every file.

Files are unpacked under their hashes and never under their names, so no name can reach outside
the folder.
"""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from voicecase.engine.errors import Refusal
from voicecase.engine.settings import Frozen
from voicecase.formats.archives.signing import Seal, sealed
from voicecase.formats.folders import BoundedReads

VERSION = 4
INDEX, SIGNATURE = "bundle.json", "signature.json"
_SIGNED_FROM = 4
MAX_FILES = 10_000
MAX_INDEX_BYTES = 4 * 2**20
MAX_EXPANSION = 20
"""How many times its own size a bundle may unpack to, beyond the allowance."""
EXPANSION_ALLOWANCE_BYTES = 256 * 2**20
TEXT_SUFFIXES = (".json", ".csv", ".txt")
CHUNK_BYTES = 2**20
TOO_MANY = f"The bundle holds more than {MAX_FILES:,} files, which is the limit."
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)

Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Header(BaseModel):
    format: Literal["voicecase bundle"]
    version: int


class Index(Header, Frozen):
    files: dict[str, Sha256]


class Unpacked(NamedTuple):
    sha256: str
    """Of the bundle as a whole."""
    version: int
    files: dict[str, Path]
    signed_by: str | None
    """The fingerprint of the key. Earlier versions have none."""


def write_bundle(target: Path | IO[bytes], files: Mapping[str, Path | bytes], key: bytes) -> None:
    hashes = {}
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in files.items():
            source = io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
            with source, archive.open(_entry(name), "w", force_zip64=True) as member:
                hashes[name] = _copy(source, member)
        index = Index(format="voicecase bundle", version=VERSION, files=hashes)
        listing = index.model_dump_json(indent=2).encode()
        archive.writestr(_entry(INDEX), listing)
        archive.writestr(_entry(SIGNATURE), sealed(listing, key).model_dump_json(indent=2))


def unpack_bundle(source: Path | IO[bytes], folder: Path) -> Unpacked:
    """Check every file against the index, and write it to the folder under its hash."""
    with source.open("rb") if isinstance(source, Path) else source as file:
        whole, size_bytes = _copy(file, None), file.tell()
        try:
            archive = zipfile.ZipFile(BoundedReads(file, MAX_INDEX_BYTES, TOO_MANY))
        except DAMAGE as error:
            raise Refusal(
                "This is not a case bundle, or it was cut short: it does not open as a zip archive."
            ) from error
        members = _members(archive, size_bytes)
        index, listing = _index(archive, members.pop(INDEX, None))
        seal = members.pop(SIGNATURE, None)
        signed_by = (
            _signer(archive, seal, listing) if seal or index.version >= _SIGNED_FROM else None
        )
        if added := members.keys() - index.files.keys():
            raise _changed(f"{min(added)!r} was added to it")
        if lost := index.files.keys() - members.keys():
            raise _changed(f"{min(lost)!r} is missing from it")
        for name, sha256 in index.files.items():
            with (folder / sha256).open("wb") as target:
                if _extract(archive, members[name], target) != sha256:
                    raise _changed(f"{name!r} does not have the hash that was recorded for it")
    files = {name: folder / sha256 for name, sha256 in index.files.items()}
    return Unpacked(whole, index.version, files, signed_by)


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.compress_type = (
        zipfile.ZIP_DEFLATED if name.endswith(TEXT_SUFFIXES) else zipfile.ZIP_STORED
    )
    return entry


def _members(archive: zipfile.ZipFile, size_bytes: int) -> dict[str, zipfile.ZipInfo]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    if len(entries) > MAX_FILES:
        raise Refusal(TOO_MANY)
    unpacked_bytes = sum(entry.file_size for entry in entries)
    if unpacked_bytes > MAX_EXPANSION * size_bytes + EXPANSION_ALLOWANCE_BYTES:
        raise Refusal(
            f"The bundle would unpack to {unpacked_bytes / 2**20:,.0f} MB, which is more than "
            f"{MAX_EXPANSION} times its own size. Ask for it to be exported again."
        )
    members = {entry.filename: entry for entry in entries}
    if len(members) < len(entries):
        raise _changed("two of its files have the same name")
    return members


def _index(archive: zipfile.ZipFile, entry: zipfile.ZipInfo | None) -> tuple[Index, bytes]:
    if entry is None or entry.file_size > MAX_INDEX_BYTES:
        raise Refusal(f"This is not a case bundle: it has no usable {INDEX}.")
    content = io.BytesIO()
    _extract(archive, entry, content)
    try:
        version = Header.model_validate_json(content.getvalue()).version
        if version not in range(1, VERSION + 1):
            raise Refusal(
                f"The bundle has format version {version}, and this voicecase reads up to "
                f"version {VERSION}. Use the release that exported it."
            )
        return Index.model_validate_json(content.getvalue()), content.getvalue()
    except ValidationError as error:
        raise _changed(f"its {INDEX} cannot be read") from error


def _signer(archive: zipfile.ZipFile, entry: zipfile.ZipInfo | None, listing: bytes) -> str:
    if entry is None or entry.file_size > MAX_INDEX_BYTES:
        raise _changed("its signature is missing")
    _extract(archive, entry, content := io.BytesIO())
    with suppress(ValidationError):
        if (seal := Seal.model_validate_json(content.getvalue())).is_of(listing):
            return seal.fingerprint
    raise _changed("its signature is not that of its contents")


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: IO[bytes]) -> str:
    # Only with these two methods does zipfile stop unpacking at the size that an entry declares.
    usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not usual or entry.header_offset < 0:
        raise _changed(f"{entry.filename!r} is not packed as it was")
    try:
        with archive.open(entry) as member:
            return _copy(member, target)
    except DAMAGE as error:
        raise _changed(f"{entry.filename!r} fails its checksum") from error


def _copy(source: IO[bytes], target: IO[bytes] | None) -> str:
    digest = hashlib.sha256()
    while chunk := source.read(CHUNK_BYTES):
        digest.update(chunk)
        if target:
            target.write(chunk)
    return digest.hexdigest()


def _changed(how: str) -> Refusal:
    return Refusal(
        f"The bundle was changed or damaged after its export: {how}. Ask for another copy."
    )
