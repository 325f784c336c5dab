"""Downloading the neural model: the application's only use of the internet."""

import hashlib
import io
import os
from urllib.parse import quote

from voicecase.app.accounts.tables import User
from voicecase.app.core.settings import Settings
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.networks import service
from voicecase.engine.errors import Refusal
from voicecase.engine.progress import Progress

HUB = "https://huggingface.co"
REVISION = "f0c48c298fd835726c27956a5d617bad7115627e"
SHA256 = "7bb2f06e9df17cdf1ef14ee8a15ab08ed28e8d0ef5054ee135741560df2ec068"
"""Of the default repository, and of the default file in it."""
SILENCE_S = 10
STAGE = "Downloading the model"
OTHERWISE = "You can also fetch the file on another computer, and install it from a file."


@handler(service.DOWNLOAD)
def download(job: Attempt) -> None:
    settings = job.site.settings
    job.progress(STAGE, 0, 0)
    file = _fetch(settings, job.progress)
    expected = settings.model_sha256 or (SHA256 if _is_default(settings, "model_file") else None)
    if expected not in (None, found := hashlib.sha256(file.getbuffer()).hexdigest()):
        raise Refusal(
            f"The file that came has the SHA-256 {found}, and not {expected}, so it was not "
            f"installed. For another model, set VOICECASE_MODEL_SHA256. {OTHERWISE}"
        )
    with job.finishing() as db:
        service.install(
            db,
            job.site,
            db.get_one(User, job.user_id),
            file,
            name=settings.model_file,
            source=f"Hugging Face, {settings.model_repository}",
        )


def _is_default(settings: Settings, name: str) -> bool:
    return getattr(settings, name) == Settings.model_fields[name].default


def _fetch(settings: Settings, progress: Progress) -> io.BytesIO:
    """Each report of progress is a chance to be cancelled."""
    import httpx2

    hub = settings.model_hub or os.environ.get("HF_ENDPOINT") or HUB
    usual = REVISION if _is_default(settings, "model_repository") else "main"
    revision = quote(settings.model_revision or usual, safe="")
    path = f"{quote(settings.model_repository)}/resolve/{revision}/{quote(settings.model_file)}"
    wanted, file = f"{settings.model_file} from {settings.model_repository}", io.BytesIO()
    try:
        url = f"{hub.rstrip('/')}/{path}"
        with httpx2.stream("GET", url, follow_redirects=True, timeout=SILENCE_S) as answer:
            total = int(answer.raise_for_status().headers.get("content-length", 0))
            for chunk in answer.iter_bytes():
                file.write(chunk)
                service.require_size(max(file.tell(), total))
                progress(STAGE, min(file.tell(), total), total)
    except httpx2.HTTPStatusError as error:
        raise Refusal(
            f"Hugging Face did not give {wanted}. The model may have moved: set "
            f"VOICECASE_MODEL_REPOSITORY and VOICECASE_MODEL_FILE to its new place. {OTHERWISE}"
        ) from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise Refusal(
            f"Hugging Face could not be reached for {wanted}. Check that the server has a "
            f"connection to the internet. {OTHERWISE}"
        ) from error
    file.seek(0)
    return file
