"""What the API's requests and answers are built from."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints

_NO_NUL = r"^[^\x00]*$"  # PostgreSQL cannot store it

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=_NO_NUL)
]
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=_NO_NUL)]
LongText = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=20_000, pattern=_NO_NUL)
]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Output(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True
    )


class Problem(Output):
    """The body of every error: its cause, in words for the user."""

    detail: str
    current: dict[str, Any] | None = None
    """Where an edit met somebody else's: the fields as they now stand."""
