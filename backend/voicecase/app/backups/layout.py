"""A backup is a folder: backup.json, tables/NAME.jsonl and files/AB/SHA256."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from voicecase.engine.errors import Refusal
from voicecase.engine.settings import Frozen

CONTENTS = "backup.json"


class Contents(Frozen):
    format: Literal[1] = 1
    made_at: datetime
    revision: str
    """The migration that the tables follow."""
    synthetic: bool
    tables: dict[str, str]
    """The SHA-256 of each table's file."""
    files: tuple[str, ...]
    """Every stored file that the tables refer to."""


def table_path(backup: Path, name: str) -> Path:
    return backup / "tables" / f"{name}.jsonl"


def file_path(backup: Path, sha256: str) -> Path:
    return backup / "files" / sha256[:2] / sha256


def read_contents(backup: Path) -> Contents:
    if not (backup / CONTENTS).is_file():
        raise Refusal(f"{backup} is not a finished backup: it has no {CONTENTS}.")
    try:
        return Contents.model_validate_json((backup / CONTENTS).read_bytes())
    except ValidationError:
        raise Refusal(f"{backup / CONTENTS} is damaged, or from a newer voicecase.") from None
