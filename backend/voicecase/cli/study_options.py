"""The options that all studies share, and running a study from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from voicecase.cli.options import workspace_for
from voicecase.cli.output import warn

if TYPE_CHECKING:
    from voicecase.pipeline.studies.settings import Source

Train = Annotated[Path, typer.Option(metavar="MANIFEST", help="The training recordings.")]
Test = Annotated[Path, typer.Option(metavar="MANIFEST", help="Recordings of other speakers.")]
Development = Annotated[
    Path | None,
    typer.Option(metavar="MANIFEST", help="A third set of speakers. Otherwise taken from --train."),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to write the report and tables.")]
Attribute = Annotated[
    str, typer.Option(metavar="COLUMN", help="The column that --questioned and --known refer to.")
]
Value = Annotated[
    str, typer.Option(metavar="VALUE", help="Use only recordings with this value on this side.")
]
Seconds = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Cut this side's test speech.")
]
Seeds = Annotated[int, typer.Option(metavar="N", help="Runs of a system that starts at random.")]


@dataclass
class Request:
    """Gathers a study's settings, and the files that they name."""

    settings: dict[str, Any] = field(default_factory=dict)
    assets: dict[str, Path] = field(default_factory=dict)
    match: list[str] | None = None

    def use(self, systems: Sequence[str] | None, models: Sequence[Path] | None) -> None:
        from voicecase.engine.systems.registry import DEFAULT, SystemSettings
        from voicecase.pipeline.inputs import load_systems

        loaded, assets = load_systems(systems or [DEFAULT], models or ())
        self.settings["systems"] = [SystemSettings.of(system) for system in loaded]
        self.assets |= assets

    def hear(
        self, name: str, values: tuple[str, str], conditions: tuple[str | None, str | None]
    ) -> None:
        questioned, known = map(self._source, values, conditions)
        self.settings[name] = {"questioned": questioned, "known": known}

    def pair(self, attribute: str, match: Sequence[str] | None, *seconds: float | None) -> None:
        from voicecase.formats.tables.reading import column_name
        from voicecase.pipeline.design import matched_columns
        from voicecase.pipeline.recording import SIDES

        self.match = matched_columns(match)
        self.settings |= {
            "attribute": column_name(attribute),
            "seconds": {side: s for side, s in zip(SIDES, seconds, strict=True) if s is not None},
        }

    def _source(self, value: str, condition: str | None) -> "Source":
        from voicecase.pipeline.speech.simulate import is_as_recorded, load_condition
        from voicecase.pipeline.studies.settings import Source

        if not condition or is_as_recorded(condition):
            return Source(value=value)
        chain, sounds = load_condition(condition)
        self.assets |= sounds
        return Source(value=value, condition=chain)

    def run(
        self,
        train: Path,
        test: Path,
        development: Path | None,
        out: Path,
        *,
        cache: bool,
        as_json: bool,
    ) -> None:
        from voicecase.formats.files import replacing
        from voicecase.pipeline.inputs import manifest_recordings
        from voicecase.pipeline.studies.layout import plan
        from voicecase.pipeline.studies.run import conduct
        from voicecase.pipeline.studies.settings import Study, parse_settings
        from voicecase.reports.pdf import document_pdf
        from voicecase.reports.studies.document import study_document, study_finding
        from voicecase.reports.studies.tables import RESULT_FILE, data_files

        study = Study(
            parse_settings(self.settings),
            train=manifest_recordings(train),
            test=manifest_recordings(test),
            development=manifest_recordings(development) if development else (),
            assets=self.assets,
        ).paired(self.match)
        plan(study)
        out.mkdir(parents=True, exist_ok=True)
        with workspace_for(cache) as workspace:
            studied = conduct(study, workspace)
        files = data_files(studied) | {"report.pdf": document_pdf(study_document(studied.result))}
        for name, content in files.items():
            with replacing(out / name) as file:
                file.write(content)
        warn(studied.result.warnings)
        finding = study_finding(studied.result)
        summary = f"{finding.label} {finding.value}.\n\n{finding.text}\n\nSee {out / 'report.pdf'}"
        typer.echo(files[RESULT_FILE].decode() if as_json else summary)
