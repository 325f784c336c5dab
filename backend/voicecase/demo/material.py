"""What the demo works on: a population, and two recordings of a speaker who is not in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

from voicecase.demo.population import write_population
from voicecase.demo.voices import Voices
from voicecase.engine.conditions.presets import PRESETS
from voicecase.engine.errors import Refusal
from voicecase.engine.run import usable_cores
from voicecase.formats.audio import write_wav
from voicecase.formats.files import file_sha256
from voicecase.formats.tables.manifest import ManifestRow, read_manifest
from voicecase.formats.tables.reading import write_csv
from voicecase.pipeline.inputs import recordings_of
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.speech.simulate import simulate

_SUSPECT = 0
_MEN = range(2, 122, 2)
_POPULATION_S, _EXHIBIT_S = 14, 25
_SCENES: dict[Side, tuple[str, str]] = {
    "questioned": ("conversation", "landline"),
    "known": ("interview", "interview"),
}
"""Each side's speaking style and preset."""


@dataclass(frozen=True)
class Material:
    synthetic: bool
    manifest: Path
    population: str
    source: str
    relevant_population: str
    exhibits: Mapping[Side, Recording]


def synthetic_material(folder: Path) -> Material:
    voices, styles = Voices(), [style for style, _ in _SCENES.values()]
    manifest = write_population(
        folder / "manifest.csv",
        voices,
        _MEN,
        styles=styles,
        duration_s=_POPULATION_S,
        threads=usable_cores(),
    )
    exhibits = {}
    for session, (side, (style, preset)) in enumerate(_SCENES.items(), 1):
        speech = voices.speak(_SUSPECT, session, style, _EXHIBIT_S)
        path = folder / f"synthetic-{style}.wav"
        write_wav(path, simulate(speech.waveform, PRESETS[preset], {}, session))
        exhibits[side] = Recording(
            path.name, path, file_sha256(path), tokens=speech.tokens, attributes={"style": style}
        )
    return Material(
        synthetic=True,
        manifest=manifest,
        population="Synthetic voices",
        source="Made by the demo's synthesiser. None is a real person's voice.",
        relevant_population="synthetic male voices from the same synthesiser",
        exhibits=exhibits,
    )


def real_material(manifest: Path, folder: Path) -> Material:
    """The first speaker who has two sessions supplies the exhibits, and leaves the population."""
    rows = read_manifest(manifest)
    pair = _first_pair(rows, manifest.name)
    return Material(
        synthetic=False,
        manifest=_relisted([row for row in rows if row.speaker != pair[0].speaker], folder),
        population=manifest.stem[:200],
        source=f"The recordings listed in {manifest.name}, without those of one speaker.",
        relevant_population=f"the speakers listed in {manifest.name}",
        exhibits={
            side: replace(own, name=own.path.name)
            for side, own in zip(SIDES, recordings_of(manifest, pair), strict=True)
        },
    )


def _first_pair(rows: Sequence[ManifestRow], name: str) -> tuple[ManifestRow, ManifestRow]:
    by_speaker: dict[str, list[ManifestRow]] = {}
    for row in sorted(rows, key=lambda row: (row.speaker, row.session, row.file)):
        by_speaker.setdefault(row.speaker, []).append(row)
    for own in by_speaker.values():
        for questioned, known in permutations(own, 2):
            on_sides = questioned.condition != "known" and known.condition != "questioned"
            if on_sides and questioned.session != known.session:
                return questioned, known
    raise Refusal(
        f"No speaker in {name} has recordings from two sessions, one for each side. "
        "The demo's case needs one, and its validation ten more."
    )


def _relisted(rows: Sequence[ManifestRow], folder: Path) -> Path:
    """A manifest of these rows, beside links to their files."""
    folder.mkdir(parents=True, exist_ok=True)
    links: dict[Path, str] = {}

    def linked(path: Path) -> str:
        if path not in links:
            taken = (folder / path.name).exists() or path.name == "manifest.csv"
            links[path] = f"{len(links)}-{path.name}" if taken else path.name
            (folder / links[path]).symlink_to(path.resolve())
        return links[path]

    attributes = sorted({name for row in rows for name in row.attributes})
    columns = ["file", "speaker", "session", "condition", "channel", "annotation"]
    columns += ["start", "stop", *attributes]
    cells = (
        [
            *(linked(row.path), row.speaker, row.session, row.condition, row.channel),
            linked(row.annotation) if row.annotation else None,
            *(row.span[:2] if row.span else (None, None)),
            *(row.attributes.get(name) for name in attributes),
        ]
        for row in rows
    )
    (folder / "manifest.csv").write_bytes(write_csv(columns, cells))
    return folder / "manifest.csv"
