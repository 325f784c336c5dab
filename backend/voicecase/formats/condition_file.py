"""Conditions as TOML. Where a step uses audio, `files` lists paths relative to the TOML file."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from voicecase.engine.conditions.chain import MAX_SOUNDS, MAX_STEPS, Condition, Step
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import describe_errors
from voicecase.formats.files import file_sha256
from voicecase.formats.settings_file import read_toml

_STEP: TypeAdapter[Step] = TypeAdapter(Step)


def read_condition(path: Path) -> tuple[Condition, dict[str, Path]]:
    """The condition, and where its audio files are, by SHA-256."""
    table = read_toml(path)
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
    sha256 = file_sha256(path)
    assets[sha256] = path
    return {"sha256": sha256, "name": path.name}
