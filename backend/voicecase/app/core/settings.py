"""How one installation is set up. Each field is also a VOICECASE_* environment variable."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from voicecase.engine.errors import Refusal
from voicecase.engine.faults import fault_in_words

PREFIX = "VOICECASE_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    data: Path = Path("voicecase-data")
    database_url: str | None = Field(None, pattern=r"^postgres(ql)?://", repr=False)
    broker_url: str | None = Field(None, pattern=r"^rediss?://", repr=False)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    public_url: str | None = Field(None, pattern=r"^https?://[^/]+/?$")
    max_upload_mb: int = Field(4096, ge=1)
    import_roots: list[Path] = Field(default_factory=list)
    login_hours: float = Field(12, gt=0, le=24 * 30)
    log_level: Literal["debug", "info", "warning", "error"] = "warning"

    workers: bool = True
    worker_threads: int | None = Field(None, ge=1)
    job_stale_s: float = Field(60, gt=0)
    job_attempts: int = Field(3, ge=1)
    cache_limit_mb: float = Field(20_000, ge=0)

    model_repository: str = "Wespeaker/wespeaker-voxceleb-resnet34-LM"
    model_file: str = "voxceleb_resnet34_LM.onnx"
    model_revision: str | None = None
    model_sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$")
    model_hub: str | None = None

    def environment(self) -> dict[str, str]:
        """The variables that give another process these same settings."""
        return {
            PREFIX + name.upper(): (value or "")
            if isinstance(value, str | None)
            else json.dumps(value)
            for name, value in self.model_dump(mode="json").items()
        }


def read_settings(**options: Any) -> Settings:
    """Settings from the environment, overridden by the options that are not None."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        faults = (
            f"{PREFIX}{str(each['loc'][0]).upper()}: {fault_in_words(each)}"
            for each in error.errors()
        )
        raise Refusal("; ".join(faults)) from None
