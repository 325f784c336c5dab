"""The system archive: a zip of `system.json`, NumPy arrays, and files named by their SHA-256."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from voicecase.engine.arrays import Arrays
from voicecase.engine.errors import Refusal
from voicecase.formats.archives.arrays import parse_arrays

VERSION = 2
MAX_BYTES = 2 * 10**9
_FORMAT = "voicecase system"
_MAX_DESCRIPTION_BYTES = 10**7


@dataclass(frozen=True)
class SystemArchive:
    description: Mapping[str, Any]
    arrays: Mapping[str, Arrays]
    assets: Mapping[str, bytes]


def write_archive(archive: SystemArchive) -> bytes:
    """The same archive always gives the same bytes."""
    description = {"format": _FORMAT, "version": VERSION, **archive.description}
    members = {"system.json": json.dumps(description, indent=1).encode()}
    for group, arrays in archive.arrays.items():
        for key, array in sorted(arrays.items()):
            np.save(buffer := io.BytesIO(), np.asarray(array, order="C"), allow_pickle=False)
            members[f"arrays/{group}/{key}.npy"] = buffer.getvalue()
    members |= {f"assets/{sha256}": content for sha256, content in archive.assets.items()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for name, content in members.items():
            file.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def parse_archive(data: bytes, name: str) -> SystemArchive:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as file:
            return _parse(file, name)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ArithmeticError,
        EOFError,
        LookupError,
        MemoryError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise damaged(name, error) from None


def damaged(name: str, cause: object) -> Refusal:
    return Refusal(
        f"{name} is damaged, or is not a system archive ({cause}). "
        "Use the system.zip that a validation wrote."
    )


def _parse(file: zipfile.ZipFile, name: str) -> SystemArchive:
    if sum(member.file_size for member in file.infolist()) > MAX_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_BYTES // 10**9} GB")
    if file.getinfo("system.json").file_size > _MAX_DESCRIPTION_BYTES:
        raise ValueError("its description is too large")
    description = dict(json.loads(file.read("system.json")))
    if description.pop("format") != _FORMAT:
        raise ValueError("it names another format")
    if (version := description.pop("version")) not in range(1, VERSION + 1):
        raise Refusal(
            f"{name} is a system archive of version {version}, and this voicecase reads up to "
            f"version {VERSION}. Upgrade voicecase."
        )
    arrays: dict[str, dict[str, Any]] = {}
    assets = {}
    for member in file.namelist():
        folder, _, key = member.partition("/")
        if folder == "arrays" and key.endswith(".npy"):
            group, _, key = key.removesuffix(".npy").partition("/")
            array = np.lib.format.read_array(io.BytesIO(file.read(member)), allow_pickle=False)
            arrays.setdefault(group, {})[key] = array
        elif folder == "arrays":  # version 1
            arrays[key] = parse_arrays(file.read(member))
        elif folder == "assets":
            assets[key] = file.read(member)
            if hashlib.sha256(assets[key]).hexdigest() != key:
                raise ValueError("a file in it does not match its hash")
    return SystemArchive(description, arrays, assets)
