from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, StringConstraints

from voicecase.app.http.schemas import Input, Name, Output
from voicecase.app.populations.tables import Side
from voicecase.formats.folders import MAX_FILES, MAX_PATH_LENGTH

FilePath = Annotated[str, StringConstraints(max_length=MAX_PATH_LENGTH, pattern=r"^[^\x00]*$")]
RowStatus = Literal["ready", "flagged", "changed", "present", "problem"]


class ListedFile(Input):
    path: FilePath
    size_bytes: int = Field(ge=0, le=1 << 50)
    modified_ms: int = Field(default=0, ge=-(1 << 50), le=1 << 50)


class FolderListing(Input):
    files: list[ListedFile] = Field(max_length=MAX_FILES)


class ServerFolderChoice(Input):
    root: FilePath
    folder: FilePath = ""


class ImportDescription(Input):
    """Either a manifest among the import's files, or a pattern for their names."""

    manifest: FilePath | None = None
    pattern: Name | None = None


class ImportAdmission(Input):
    leave_out: int = Field(default=0, ge=0, le=MAX_FILES)
    """The number of rows with problems, as a sign that they are left out knowingly."""
    corrections: Literal["apply", "ignore"] | None = None
    """Needed if rows say something else of recordings that the population has."""


class NamePreset(Output):
    name: str
    pattern: str


class ImportOptions(Output):
    roots: list[str]
    presets: list[NamePreset]


class ImportOut(Output):
    id: UUID
    source: Literal["folder", "zip", "server"]
    source_name: str
    step: Literal["describe", "upload", "check", "checking", "admit"]
    """What comes next."""
    files: int
    example_paths: list[str]
    tables: list[str]
    """The files that could be the manifest."""
    manifest_name: str | None
    manifest_changed: bool
    """Whether the folder, when it was dropped again, held a newer version of the manifest."""
    pattern: str | None
    attributes: list[str]
    files_to_upload: int
    bytes_to_upload: int
    unused_files: int
    unused_examples: list[str]
    speakers: int
    ready: int
    flagged: int
    changed: int
    present: int
    problems: int
    job_id: UUID | None
    """The check, unless it has succeeded."""


class ImportRowOut(Output):
    row: int
    file: str
    speaker: str
    session: str
    condition: Side | None
    channel: int | None
    attributes: dict[str, str]
    status: RowStatus
    messages: list[str]


class ImportResult(Output):
    recordings: int
    flagged: int
    corrected: int
    left_out: int
