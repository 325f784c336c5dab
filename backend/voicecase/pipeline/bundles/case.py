"""What a case bundle says of its case, in `case.json`. It refers to files by their SHA-256."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Self
from uuid import UUID

from pydantic import Field, ValidationError, model_validator

from voicecase.engine.audio.segments import Segment
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import Frozen, describe_errors
from voicecase.formats.archives.bundle import unpack_bundle
from voicecase.pipeline.bundles.upgrading import with_speakers
from voicecase.pipeline.casework.voices import Voice
from voicecase.pipeline.recording import SIDES, Origin, Side, Snapshot
from voicecase.pipeline.results import Comparison, ValidationResult

CASE_FILE = "case.json"
MAX_CASE_BYTES = 128 * 2**20


class Signature(Frozen):
    """Who did something, and when."""

    by: str
    at: datetime


class Worker(Frozen):
    """Somebody who has worked on the case, and so can never approve a report of it."""

    name: str
    id: UUID | None = None


class BundledMarking(Frozen):
    """One version of a marking."""

    version: int
    channel: int
    speech: tuple[Segment, ...]
    noise: tuple[Segment, ...]
    tokens: tuple[Segment, ...]
    rejected_tokens: tuple[Segment, ...]
    made: Signature
    checked: Signature | None
    origin: Origin | None = None


class BundledSpeaker(Frozen):
    """A person in the case."""

    name: str
    side: Side
    control: bool = False


class MarkedSpeaker(Frozen):
    """One speaker in one exhibit."""

    speaker: int
    """Their place among the case's speakers."""
    markings: tuple[BundledMarking, ...]
    """Oldest first."""


class BundledNote(Frozen):
    """A note on a moment of an exhibit."""

    time_s: float
    text: str
    written: Signature


class BundledExhibit(Frozen):
    """An exhibit's description, and who speaks in it."""

    name: str
    sha256: str
    reference: str
    recorded_on: date | None
    language: str
    style: str
    session: str
    speakers: tuple[MarkedSpeaker, ...] = Field(min_length=1)
    notes: tuple[BundledNote, ...] = ()


class BundledComparison(Frozen):
    """With neither a result nor a refusal, its validation was not accepted."""

    questioned: Voice
    known: Voice
    """Sessions, as places among the analysis's exhibits."""
    validation: int | None
    part_of: int | None
    """The place of the comparison that pools it."""
    result: Comparison | None
    refusal: str | None
    at: datetime | None


class BundledValidation(Frozen):
    """A validation's result, files and acceptance."""

    number: int
    result: ValidationResult
    system_sha256: str
    trials_sha256: str
    accepted: Signature | None
    acceptance_reason: str


class BundledAnalysis(Frozen):
    """An analysis, with the markings as it took them."""

    number: int
    status: str
    method: str
    started: Signature
    propositions: tuple[tuple[str, str], ...]
    population: str
    selection: tuple[str, ...]
    exhibits: tuple[Snapshot, ...]
    controls: tuple[Snapshot, ...] = ()
    conditions: dict[Side, Condition]
    cautions: tuple[str, ...]
    validations: tuple[BundledValidation, ...]
    comparisons: tuple[BundledComparison, ...]

    @model_validator(mode="after")
    def _refers_to_its_own(self) -> Self:
        numbers, count = {None, *(each.number for each in self.validations)}, len(self.exhibits)
        pools = {each.part_of for each in self.comparisons}
        for place, each in enumerate(self.comparisons):
            sessions = (*each.questioned, *each.known)
            if not (each.questioned and each.known and all(sessions)) or any(
                not 0 <= n < count for s in sessions for n in s
            ):
                raise ValueError("a comparison is of an exhibit that the analysis lacks")
            if each.validation not in numbers or (
                each.result and each.validation is None and place not in pools
            ):
                raise ValueError(f"it lacks a validation of analysis {self.number}")
        return self


class BundledReport(Frozen):
    """An issued report, with the hash of each of its PDFs."""

    identifier: str
    version: int
    approved: Signature
    pdf_sha256s: dict[str, str]
    replaced_by: str | None = None
    changed_since: tuple[str, ...] = ()
    """Of the report that stands: what is no longer as it describes."""


class BundledCase(Frozen):
    """The whole of `case.json`."""

    reference: str
    title: str
    relevant_population: str
    speakers: tuple[BundledSpeaker, ...]
    synthetic: bool
    laboratory: str
    exported: Signature
    exhibits: tuple[BundledExhibit, ...]
    conditions: tuple[Condition, ...]
    """The case's own, and every other that an analysis used."""
    analyses: tuple[BundledAnalysis, ...]
    reports: tuple[BundledReport, ...]
    workers: tuple[Worker, ...] = Field((), max_length=1000)

    @model_validator(mode="after")
    def _names_its_speakers(self) -> Self:
        marked = {each.speaker for exhibit in self.exhibits for each in exhibit.speakers}
        if {each.side for each in self.speakers if not each.control} != set(SIDES) or marked - set(
            range(len(self.speakers))
        ):
            raise ValueError("a speaker is missing")
        return self

    def everybody(self) -> list[Worker]:
        """Who has worked on it. Earlier versions name only those who marked or analysed."""
        versions = (
            v for exhibit in self.exhibits for own in exhibit.speakers for v in own.markings
        )
        signed = (*(each.made for each in versions), *(each.started for each in self.analyses))
        return list(dict.fromkeys([*self.workers, *(Worker(name=each.by) for each in signed)]))

    def hashes(self) -> set[str]:
        """Of all the files that it refers to."""
        validations = [each for analysis in self.analyses for each in analysis.validations]
        return {
            *(exhibit.sha256 for exhibit in self.exhibits),
            *(
                exhibit.sha256
                for analysis in self.analyses
                for exhibit in (*analysis.exhibits, *analysis.controls)
            ),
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
    """A bundle whose files are unpacked and checked."""

    sha256: str
    case: BundledCase
    paths: dict[str, Path]
    """By SHA-256."""
    signed_by: str | None


@contextmanager
def open_bundle(source: Path | IO[bytes], scratch: Path | None = None) -> Iterator[OpenBundle]:
    """Unpack a bundle for as long as it is needed, with every hash checked."""
    with TemporaryDirectory(dir=scratch) as folder:
        sha256, version, files, signed_by = unpack_bundle(source, Path(folder))
        if CASE_FILE not in files or files[CASE_FILE].stat().st_size > MAX_CASE_BYTES:
            raise Refusal(f"The bundle has no {CASE_FILE} of up to 128 MB. Ask for another copy.")
        try:
            content = files[CASE_FILE].read_bytes()
            case = BundledCase.model_validate_json(
                with_speakers(content) if version < 3 else content
            )
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cause = (
                describe_errors(error)[:300]
                if isinstance(error, ValidationError)
                else "it is not laid out as a case."
            )
            raise Refusal(f"The bundle's {CASE_FILE} cannot be read: {cause}") from error
        paths = {path.name: path for path in files.values()}
        if lacking := case.hashes() - paths.keys():
            raise Refusal(
                "The bundle was changed after its export: none of its files has the hash "
                f"{min(lacking)[:64]!r}, which the case records. Ask for another copy."
            )
        yield OpenBundle(sha256, case, paths, signed_by)
