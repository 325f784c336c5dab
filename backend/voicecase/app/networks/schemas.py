"""Systems and models as the API gives them."""

from datetime import datetime
from uuid import UUID

from voicecase.app.accounts.schemas import Person
from voicecase.app.http.schemas import Output


class SystemChoice(Output):
    name: str
    description: str
    is_default: bool
    labels: list[str] | None
    """The default labels of the tokens that it measures, if it is a phonetic system."""
    unavailable: str | None
    """Why it cannot be used here, and how to change that."""


class InstalledModel(Output):
    name: str
    source: str
    sha256: str
    size_bytes: int
    installed_by: Person
    created_at: datetime


class ModelState(Output):
    installed: InstalledModel | None
    """The speaker embedding."""
    segmentation: InstalledModel | None
    repository: str
    file: str
    segmentation_repository: str
    segmentation_file: str
    """What a download would fetch."""
    download_job_id: UUID | None
    """The last download, unless what it was for has been installed since it began."""
