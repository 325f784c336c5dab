"""Downloading the networks: the application's only use of the internet."""

import hashlib
import io
import os
from typing import NamedTuple
from urllib.parse import quote

from voicecase.app.accounts.tables import User
from voicecase.app.core.settings import Settings
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.networks import service
from voicecase.app.networks.tables import Role
from voicecase.engine.errors import Refusal
from voicecase.engine.progress import Progress

HUB = "https://huggingface.co"
REVISION = "f0c48c298fd835726c27956a5d617bad7115627e"
SHA256 = "7bb2f06e9df17cdf1ef14ee8a15ab08ed28e8d0ef5054ee135741560df2ec068"
"""Of the default repository, and of the default file in it."""
SEGMENTATION_REVISION = "733a93b6473d019a773298e08cefa686894b1854"
SEGMENTATION_SHA256 = "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25"
SILENCE_S = 10
STAGE = "Downloading the model"
OTHERWISE = "You can also fetch the file on another computer, and install it from a file."


class Source(NamedTuple):
    repository: str
    revision: str
    file: str
    sha256: str | None
    if_moved: str = ""
    if_other: str = ""


@handler(service.DOWNLOAD)
def download(job: Attempt) -> None:
    """One that fails does not stop the other."""
    faults = []
    for role in job.arguments.get("roles", service.ROLES):
        source = _source(job.site.settings, role)
        job.progress(STAGE, 0, 0)
        try:
            file = _checked(_fetch(job.site.settings, source, job.progress), source)
            with job.transaction() as db:
                user, origin = db.get_one(User, job.user_id), f"Hugging Face, {source.repository}"
                service.install(db, job.site, user, file, name=source.file, source=origin)
        except Refusal as refusal:
            faults.append(str(refusal).strip())
    if faults:
        raise Refusal(" ".join([*faults, OTHERWISE]))


def _source(settings: Settings, role: Role) -> Source:
    if role == "segmentation":
        return Source(
            service.SEGMENTATION_REPOSITORY,
            SEGMENTATION_REVISION,
            service.SEGMENTATION_FILE,
            SEGMENTATION_SHA256,
        )
    return Source(
        settings.model_repository,
        settings.model_revision
        or (REVISION if _is_default(settings, "model_repository") else "main"),
        settings.model_file,
        settings.model_sha256 or (SHA256 if _is_default(settings, "model_file") else None),
        "The model may have moved: set VOICECASE_MODEL_REPOSITORY and VOICECASE_MODEL_FILE to its "
        "new place.",
        "For another model, set VOICECASE_MODEL_SHA256.",
    )


def _checked(file: io.BytesIO, source: Source) -> io.BytesIO:
    if source.sha256 not in (None, found := hashlib.sha256(file.getbuffer()).hexdigest()):
        raise Refusal(
            f"The file that came from {source.repository} has the SHA-256 {found}, and not "
            f"{source.sha256}, so it was not installed. {source.if_other}"
        )
    return file


def _is_default(settings: Settings, name: str) -> bool:
    return getattr(settings, name) == Settings.model_fields[name].default


def _fetch(settings: Settings, source: Source, progress: Progress) -> io.BytesIO:
    """Each report of progress is a chance to be cancelled."""
    import httpx2

    hub = settings.model_hub or os.environ.get("HF_ENDPOINT") or HUB
    revision = quote(source.revision, safe="")
    path = f"{quote(source.repository)}/resolve/{revision}/{quote(source.file)}"
    wanted, file = f"{source.file} from {source.repository}", io.BytesIO()
    try:
        url = f"{hub.rstrip('/')}/{path}"
        with httpx2.stream("GET", url, follow_redirects=True, timeout=SILENCE_S) as answer:
            total = int(answer.raise_for_status().headers.get("content-length", 0))
            for chunk in answer.iter_bytes():
                file.write(chunk)
                service.require_size(max(file.tell(), total))
                progress(STAGE, min(file.tell(), total), total)
    except httpx2.HTTPStatusError as error:
        raise Refusal(f"Hugging Face did not give {wanted}. {source.if_moved}") from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise Refusal(
            f"Hugging Face could not be reached for {wanted}. Check that the server has a "
            "connection to the internet."
        ) from error
    file.seek(0)
    return file
