"""Recordings and systems from what a user names: manifests, audio files and TOML files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.audition import auditioned
from voicecase.engine.systems.base import System
from voicecase.engine.systems.registry import labelled, make_system
from voicecase.formats.file_names import LocalFiles
from voicecase.formats.files import recent_sha256
from voicecase.formats.settings_file import read_toml
from voicecase.formats.tables.formant_table import read_formant_table
from voicecase.formats.tables.manifest import ManifestRow, read_exhibit_manifest, read_manifest
from voicecase.formats.tables.manifest_marks import marks_of
from voicecase.pipeline.recording import SIDES, Recording


def file_recording(path: Path) -> Recording:
    """A whole file as an exhibit. `dataclasses.replace` gives it a channel or regions."""
    return Recording(path.name, path, recent_sha256(path))


def manifest_recordings(path: Path) -> list[Recording]:
    """A manifest's recordings, with the marked speech and the tokens of their annotations."""
    return recordings_of(path, read_manifest(path))


def manifest_exhibits(path: Path) -> tuple[list[Recording], list[Recording]]:
    """The questioned exhibits of a manifest, and the known ones."""
    rows = read_exhibit_manifest(path)
    # Both parties of a call can be exhibits, and their names must differ.
    uses = Counter((row.file, row.condition) for row in rows)
    exhibits = [
        replace(each, name=f"{row.file}, channel {row.channel}")
        if uses[row.file, row.condition] > 1
        else each
        for row, each in zip(rows, recordings_of(path, rows), strict=True)
    ]
    questioned, known = ([each for each in exhibits if each.side == side] for side in SIDES)
    if not (questioned and known):
        lacking = "known" if questioned else "questioned"
        raise Refusal(
            f"{path.name} lists no {lacking} exhibit. Add one, with that as its condition."
        )
    return questioned, known


def recordings_of(path: Path, rows: Sequence[ManifestRow]) -> list[Recording]:
    """Some rows of the manifest at that path."""
    files = LocalFiles(path.parent)

    def recording(row: ManifestRow) -> Recording:
        regions, tokens = marks_of(row)
        table = row.attributes.get("formants")
        return Recording(
            name=row.file,
            path=row.path,
            sha256=recent_sha256(row.path),
            channel=row.channel,
            regions=regions,
            tokens=tokens,
            speaker=row.speaker,
            session=row.session,
            side=row.condition,
            attributes=row.attributes,
            one_voice=row.attributes.get("one_voice", ""),
            formants=read_formant_table(files.find(table)) if table else None,
        )

    return list(Run().map(recording, rows))


def load_systems(
    names: Sequence[str], models: Sequence[Path] = ()
) -> tuple[list[System], dict[str, Path]]:
    """Systems by name or TOML file, and the files that they need, by SHA-256.

    A TOML file names its system as `system`, and holds the settings that differ from the defaults.
    A neural system is made once for each model.
    """
    systems = []
    for name in names:
        settings = read_toml(Path(name)) if name.lower().endswith(".toml") else {"system": name}
        if "system" not in settings:
            raise Refusal(f'{name} does not name its system. Start it with system = "thesis".')
        kind = str(settings.pop("system")).strip().lower()
        if kind != "neural" or not models:
            systems.append(make_system(kind, settings))
            continue
        stated = {key: value for key, value in settings.items() if value != "auto"}
        for found in (auditioned(model.read_bytes()) for model in models):
            own = found | stated | {"model_sha256": found["model_sha256"]}
            systems.append(make_system(kind, own))
    if models and not any(system.assets() for system in systems):
        raise Refusal("A model file is only for the neural system. Add --system neural.")
    return labelled(systems), {recent_sha256(model): model for model in models}
