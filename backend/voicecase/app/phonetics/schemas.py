from typing import Self

from pydantic import model_validator

from voicecase.app.exhibits.schemas import Channel, Region
from voicecase.app.http.schemas import Output
from voicecase.engine.systems.phonetic import MAX_TOKEN_S


class TokenRule(Output):
    """Which tokens a system uses, unless an analysis names other labels."""

    system: str
    labels: list[str]
    min_duration_s: float
    max_duration_s: float
    min_tokens: int


class FormantQuery(Region):
    channel: Channel
    as_token: bool = False
    """Track it as the formants system tracks a token. Otherwise every frame of speech is given."""

    @model_validator(mode="after")
    def _is_short(self) -> Self:
        if self.end_s - self.start_s > MAX_TOKEN_S + 0.001:
            raise ValueError(f"formants are tracked over {MAX_TOKEN_S:g} s at most")
        return self


class FormantPoint(Output):
    time_s: float
    formants_hz: list[int]
    """F1, F2 and F3."""
