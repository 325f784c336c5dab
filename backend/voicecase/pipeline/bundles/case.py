"""What a case bundle says of its case, in `case.json`. It refers to files by their SHA-256."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from pydantic import ValidationError

from voicecase.engine.audio.segments import Segment
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import Frozen, describe_errors
from voicecase.formats.archives.bundle import unpack_bundle
from voicecase.pipeline.recording import Recording, Side
from voicecase.pipeline.results import Comparison, ValidationResult

CASE_FILE = "case.json"
MAX_CASE_BYTES = 128 * 2**20


class Signature(Frozen):
    by: str
    at: datetime


class BundledMarking(Frozen):
    version: int
    channel: int
    speech: tuple[Segment, ...]
    noise: tuple[Segment, ...]
    tokens: tuple[Segment, ...]
    rejected_tokens: tuple[Segment, ...]
    made: Signature
    checked: Signature | None


class BundledExhibit(Frozen):
    name: str
    sha256: str
    side: Side
    reference: str
    recorded_on: date | None
    language: str
    style: str
    markings: tuple[BundledMarking, ...]
    """Oldest first."""


class UsedExhibit(Frozen):
    """An exhibit as one analysis took it."""

    name: str
    sha256: str
    side: Side
    marking_version: int
    channel: int | None
    regions: tuple[Segment, ...] | None
    tokens: tuple[Segment, ...]
    attributes: dict[str, str]

    def recording(self, path: Path) -> Recording:
        return Recording(path=path, **{k: v for k, v in self if k != "marking_version"})


class BundledComparison(Frozen):
    exhibits: tuple[UsedExhibit, ...]
    result: Comparison | None
    refusal: str | None
    at: datetime


class BundledValidation(Frozen):
    result: ValidationResult
    system_sha256: str
    trials_sha256: str


class BundledAnalysis(Frozen):
    number: int
    status: str
    method: str
    started: Signature
    propositions: tuple[str, str]
    population: str
    selection: tuple[str, ...]
    exhibits: tuple[UsedExhibit, ...]
    conditions: dict[Side, Condition]
    cautions: tuple[str, ...]
    validation: BundledValidation | None
    accepted: Signature | None
    acceptance_reason: str
    comparisons: tuple[BundledComparison, ...]


class BundledReport(Frozen):
    identifier: str
    version: int
    approved: Signature
    pdf_sha256s: dict[str, str]


class BundledCase(Frozen):
    reference: str
    title: str
    relevant_population: str
    questioned_speaker: str
    known_speaker: str
    synthetic: bool
    laboratory: str
    exported: Signature
    exhibits: tuple[BundledExhibit, ...]
    conditions: tuple[Condition, ...]
    """The case's own, and every other that an analysis used."""
    analyses: tuple[BundledAnalysis, ...]
    reports: tuple[BundledReport, ...]

    def hashes(self) -> set[str]:
        validations = [analysis.validation for analysis in self.analyses if analysis.validation]
        comparisons = [each for analysis in self.analyses for each in analysis.comparisons]
        return {
            *(exhibit.sha256 for exhibit in self.exhibits),
            *(exhibit.sha256 for comparison in comparisons for exhibit in comparison.exhibits),
            *(sound.sha256 for condition in self.conditions for sound in condition.sounds),
            *(
                sha256
                for each in validations
                for sha256 in (each.system_sha256, each.trials_sha256)
            ),
            *(sha256 for report in self.reports for sha256 in report.pdf_sha256s.values()),
        }


@dataclass(frozen=True)
class OpenBundle:
    sha256: str
    case: BundledCase
    paths: dict[str, Path]
    """By SHA-256."""


@contextmanager
def open_bundle(source: Path | IO[bytes], scratch: Path | None = None) -> Iterator[OpenBundle]:
    """Unpack a bundle for as long as it is needed, with every hash checked."""
    with TemporaryDirectory(dir=scratch) as folder:
        sha256, files = unpack_bundle(source, Path(folder))
        if CASE_FILE not in files or files[CASE_FILE].stat().st_size > MAX_CASE_BYTES:
            raise Refusal(f"The bundle has no {CASE_FILE} of up to 128 MB. Ask for another copy.")
        try:
            case = BundledCase.model_validate_json(files[CASE_FILE].read_bytes())
        except ValidationError as error:
            cause = describe_errors(error)[:300]
            raise Refusal(f"The bundle's {CASE_FILE} cannot be read: {cause}") from error
        paths = {path.name: path for path in files.values()}
        if lacking := case.hashes() - paths.keys():
            raise Refusal(
                "The bundle was changed after its export: none of its files has the hash "
                f"{min(lacking)[:64]!r}, which the case records. Ask for another copy."
            )
        yield OpenBundle(sha256, case, paths)
