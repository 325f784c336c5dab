from typing import Any, Literal
from uuid import UUID

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import Base, FileHash, Record
from voicecase.engine.audio.quality import Quality

Side = Literal["questioned", "known"]


def _part_of(table: str, **options: Any) -> Mapped[UUID]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class Population(Record):
    __tablename__ = "populations"

    name: Mapped[str] = mapped_column(unique=True)
    description: Mapped[str]
    source: Mapped[str]
    consent: Mapped[str]
    revision: Mapped[int] = mapped_column(default=0)
    """Counts changes to the recordings, so that a checked import knows when it is out of date."""


class PopulationRecording(Record):
    """The audio and its marks never change. What is said about them can be corrected."""

    __tablename__ = "population_recordings"
    __table_args__ = (Index(None, "population_id", "state", "speaker", "session"),)

    population_id: Mapped[UUID] = _part_of("populations")
    state: Mapped[Literal["active", "removed", "withdrawn"]] = mapped_column(default="active")
    """A removed recording stays only for as long as a selection holds it."""
    name: Mapped[str]
    speaker: Mapped[str]
    session: Mapped[str]
    condition: Mapped[Side | None]
    style: Mapped[str]
    """A copy of the attribute, for the table of speakers."""
    attributes: Mapped[dict[str, str]]
    sha256: Mapped[str | None] = mapped_column(FileHash, index=True)
    erased_sha256: Mapped[str | None]
    """Keeps withdrawn audio from being imported again, without keeping the file."""
    channel: Mapped[int]
    regions: Mapped[list[Any] | None]
    tokens_sha256: Mapped[str | None] = mapped_column(FileHash, index=True)
    token_count: Mapped[int]
    duration_s: Mapped[float]
    net_speech_s: Mapped[float]
    snr_db: Mapped[float | None]
    codec: Mapped[str]
    quality: Mapped[Quality | None] = mapped_column(Stored(Quality))
    warnings: Mapped[list[str]]


class RecordingAttribute(Base):
    """The attributes of active recordings again, in a form that both databases filter quickly."""

    __tablename__ = "population_attributes"
    __table_args__ = (Index(None, "population_id", "name", "value", "number", "recording_id"),)

    recording_id: Mapped[UUID] = _part_of("population_recordings", primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    population_id: Mapped[UUID]
    value: Mapped[str]
    number: Mapped[float | None]
    """The value as a number or, for a date, as a count of days."""


class RecordingFingerprint(Base):
    __tablename__ = "population_fingerprints"

    recording_id: Mapped[UUID] = _part_of("population_recordings", primary_key=True)
    version: Mapped[int]
    peaks: Mapped[bytes]
    contours: Mapped[bytes | None]
    """None after a withdrawal, or until the next import if the recording came without."""


class RecordingCopy(Base):
    """Two recordings that hold the same audio. That matters if they claim different sessions."""

    __tablename__ = "population_copies"

    copy_id: Mapped[UUID] = _part_of("population_recordings", primary_key=True)
    original_id: Mapped[UUID] = _part_of("population_recordings", primary_key=True, index=True)


class Selection(Record):
    __tablename__ = "population_selections"
    __table_args__ = (UniqueConstraint("owner_kind", "owner_id", "label"),)

    population_id: Mapped[UUID] = mapped_column(ForeignKey("populations.id"), index=True)
    population_name: Mapped[str]
    owner_kind: Mapped[str]
    owner_id: Mapped[UUID]
    label: Mapped[str]
    description: Mapped[list[str]]


class SelectionMember(Base):
    """What was said about a recording when it was selected."""

    __tablename__ = "population_selection_members"

    selection_id: Mapped[UUID] = _part_of("population_selections", primary_key=True)
    place: Mapped[int] = mapped_column(primary_key=True)
    recording_id: Mapped[UUID] = mapped_column(ForeignKey("population_recordings.id"), index=True)
    speaker: Mapped[str]
    session: Mapped[str]
    side: Mapped[Side | None]
    attributes: Mapped[dict[str, str]]
    fold: Mapped[int | None]


class Withdrawal(Record):
    __tablename__ = "population_withdrawals"
    __table_args__ = (UniqueConstraint("population_id", "speaker"),)

    population_id: Mapped[UUID] = _part_of("populations")
    speaker: Mapped[str]
    reason: Mapped[str]
    by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    by: Mapped[User] = relationship()


class PopulationImport(Record):
    """An import under way. It is deleted once it is admitted or discarded."""

    __tablename__ = "population_imports"

    population_id: Mapped[UUID] = _part_of("populations", unique=True)
    source: Mapped[Literal["folder", "zip", "server"]]
    source_name: Mapped[str]
    zip_sha256: Mapped[str | None] = mapped_column(FileHash)
    root: Mapped[str | None]
    manifest_name: Mapped[str | None]
    manifest_sha256: Mapped[str | None] = mapped_column(FileHash)
    manifest_is_listed: Mapped[bool] = mapped_column(default=False)
    """Whether the manifest's name is its path among the files."""
    manifest_changed: Mapped[bool] = mapped_column(default=False)
    pattern: Mapped[str | None]
    columns: Mapped[list[str]] = mapped_column(default=list)
    own_columns: Mapped[list[str] | None]
    """The sheet's columns that are not attributes."""
    job_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    checked_revision: Mapped[int | None]
    writer: Mapped[UUID | None]
    """Set while its files and rows are incomplete: see `imports.turns`."""


class ImportFile(Base):
    __tablename__ = "population_import_files"

    import_id: Mapped[UUID] = _part_of("population_imports", primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    size_bytes: Mapped[int]
    modified_ms: Mapped[int] = mapped_column(default=0)
    role: Mapped[Literal["audio", "annotation"] | None]
    """None if no row needs the file. It is then neither uploaded nor read."""
    sha256: Mapped[str | None] = mapped_column(FileHash, index=True)
    checked_as: Mapped[Literal["audio", "annotation"] | None]
    refusal: Mapped[str | None]
    findings: Mapped[dict[str, Any] | None]
    """The inspection of audio, or the regions and extent of an annotation."""
    tokens_sha256: Mapped[str | None] = mapped_column(FileHash, index=True)
    fingerprints: Mapped[list[str] | None]


class ImportRow(Base):
    __tablename__ = "population_import_rows"

    import_id: Mapped[UUID] = _part_of("population_imports", primary_key=True)
    row: Mapped[int] = mapped_column(primary_key=True)
    file: Mapped[str]
    speaker: Mapped[str]
    session: Mapped[str]
    condition: Mapped[Side | None]
    channel: Mapped[int | None]
    span: Mapped[list[Any] | None]
    attributes: Mapped[dict[str, str]]
    path: Mapped[str | None]
    annotation_path: Mapped[str | None]
    manifest_problems: Mapped[list[str]]
    status: Mapped[Literal["ready", "flagged", "changed", "present", "problem"]]
    messages: Mapped[list[str]]
    recording_id: Mapped[UUID]
    """The id that its recording will have."""
    originals: Mapped[list[str]]
    """The ids of the recordings that it is a copy of, or of the one that it changes."""
