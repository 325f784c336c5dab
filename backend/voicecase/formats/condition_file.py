"""Conditions as TOML. Where a step uses audio, `files` lists paths relative to the TOML file."""

import hashlib
import tomllib
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from voicecase.engine.conditions.chain import MAX_SOUNDS, MAX_STEPS, Condition, Step
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import describe_errors

_MAX_BYTES = 100_000
_STEP: TypeAdapter[Step] = TypeAdapter(Step)


def read_condition(path: Path) -> tuple[Condition, dict[str, Path]]:
    """The condition, and where its audio files are, by SHA-256."""
    if path.stat().st_size > _MAX_BYTES:
        raise Refusal(f"{path.name} is over {_MAX_BYTES // 1000} kB, too large for a condition.")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path.name} is not TOML in UTF-8: {error}.") from None
    entries = table.get("steps")
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_STEPS:
        raise Refusal(f"{path.name} needs 1 to {MAX_STEPS} steps, each under a line [[steps]].")
    assets: dict[str, Path] = {}
    steps = [
        _step(entry, f"{path.name}, step {number}", path.parent, assets)
        for number, entry in enumerate(entries, 1)
    ]
    try:
        return Condition.model_validate({"name": path.stem, **table, "steps": steps}), assets
    except ValidationError as error:
        raise Refusal(f"{path.name}: {describe_errors(error)}.") from None


def _step(entry: Any, where: str, folder: Path, assets: dict[str, Path]) -> Step:
    if not isinstance(entry, dict) or "kind" not in entry:
        raise Refusal(f'{where} does not say what it is. Add a line such as kind = "codec".')
    if "files" in entry:
        entry["files"] = [_sound(name, where, folder, assets) for name in _names(entry, where)]
    try:
        return _STEP.validate_python(entry)
    except ValidationError as error:
        raise Refusal(f"{where}: {describe_errors(error)}.") from None


def _names(entry: dict[str, Any], where: str) -> list[str]:
    names = entry["files"] if isinstance(entry["files"], list) else [entry["files"]]
    if len(names) > MAX_SOUNDS or not all(isinstance(name, str) for name in names):
        raise Refusal(f'{where}: files takes up to {MAX_SOUNDS} paths, as in ["noise.wav"].')
    return names


def _sound(name: str, where: str, folder: Path, assets: dict[str, Path]) -> dict[str, str]:
    path = folder / name
    if not path.is_file():
        raise Refusal(f"{where}: there is no file {path}. Paths start from the TOML file's folder.")
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    assets[sha256] = path
    return {"sha256": sha256, "name": path.name}
