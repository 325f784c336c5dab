"""Downloading the neural model: the application's only use of the internet."""

from pathlib import Path
from tempfile import TemporaryDirectory

from voicecase.app.accounts.tables import User
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.models import service
from voicecase.app.settings import Settings
from voicecase.engine.errors import Refusal

OTHERWISE = "You can also fetch the file on another computer, and install it from a file."


@handler(service.DOWNLOAD)
def download(job: Attempt) -> None:
    settings = job.site.settings
    job.progress("Downloading the model", 0, 0)
    with (
        TemporaryDirectory(dir=job.site.scratch_folder) as folder,
        _fetch(settings, folder).open("rb") as file,
        job.finishing() as db,
    ):
        service.install(
            db,
            job.site,
            db.get_one(User, job.user_id),
            file,
            name=settings.model_file,
            source=f"Hugging Face, {settings.model_repository}",
        )


def _fetch(settings: Settings, folder: str) -> Path:
    import httpx2
    from huggingface_hub import constants, errors, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    wanted = f"{settings.model_file} from {settings.model_repository}"
    try:
        return Path(
            hf_hub_download(
                settings.model_repository,
                settings.model_file,
                local_dir=folder,
                cache_dir=folder,
                endpoint=settings.model_hub,
                token=False,
            )
        )
    except (errors.HfHubHTTPError, errors.HFValidationError) as error:
        raise Refusal(
            f"Hugging Face did not give {wanted}. The model may have moved: set "
            f"VOICECASE_MODEL_REPOSITORY and VOICECASE_MODEL_FILE to its new place. {OTHERWISE}"
        ) from error
    except (errors.LocalEntryNotFoundError, errors.FileMetadataError, httpx2.HTTPError) as error:
        raise Refusal(
            f"Hugging Face could not be reached for {wanted}. Check that the server has a "
            f"connection to the internet. {OTHERWISE}"
        ) from error
