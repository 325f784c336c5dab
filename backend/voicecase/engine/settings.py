"""The base of every serialisable value: settings going in and results coming out."""

from pydantic import BaseModel, ConfigDict, ValidationError

from voicecase.engine.faults import fault_in_words


class Frozen(BaseModel):
    """Immutable, finite, and strict about unknown names, so that a misspelt setting is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def absent(value: object) -> bool:
    """For `exclude_if`: a result stored before a field existed is written back as it was."""
    return value is None


def describe_errors(error: ValidationError) -> str:
    """Say in one line which values were wrong, and why."""
    return "; ".join(
        f"{'.'.join(map(str, each['loc']))}: {fault_in_words(each)}".removeprefix(": ")
        for each in error.errors()
    )
