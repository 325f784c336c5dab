"""Files as a script names them: by a string or a path."""

import os
from pathlib import Path
from typing import TypeAlias

from voicecase.engine.errors import Refusal
from voicecase.formats.files import replacing

File: TypeAlias = str | os.PathLike[str]


def existing(file: File) -> Path:
    path = Path(file).expanduser()
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    return path


def write(file: File, content: bytes) -> Path:
    """Whole or not at all, in a folder that is made if need be."""
    path = Path(file).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as target:
        target.write(content)
    return path
