"""What is wrong with a value, in our words and not the validator's."""

from collections.abc import Mapping
from typing import Any

_WORDS = {
    "missing": "it is needed",
    "extra_forbidden": "there is no such field",
    "greater_than": "it must be above {gt}",
    "greater_than_equal": "it must be {ge} or more",
    "less_than": "it must be below {lt}",
    "less_than_equal": "it must be {le} or less",
    "multiple_of": "it must be a multiple of {multiple_of}",
    "finite_number": "it must be a finite number",
    "string_too_short": "it needs {min_length} or more characters",
    "string_too_long": "it can have up to {max_length} characters",
    "string_pattern_mismatch": "it holds characters that it cannot have",
    "too_short": "it needs {min_length} or more entries",
    "too_long": "it can have up to {max_length} entries",
    "literal_error": "it must be {expected}",
    "enum": "it must be {expected}",
    "union_tag_invalid": "its kind must be one of {expected_tags}",
    "union_tag_not_found": "its kind is needed",
    "json_invalid": "it is not JSON",
}
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "date": "a date, such as 2027-03-31",
    "datetime": "a date and time",
    "uuid": "an id",
    **dict.fromkeys(("list", "tuple", "set", "frozen"), "a list"),
    **dict.fromkeys(("dict", "model"), "a set of named fields"),
}
_UNITS = {"hz": "(Hz)", "s": "(s)", "db": "(dB)", "dbfs": "(dBFS)", "m": "(m)", "snr": "SNR"}


def field_in_words(name: str | int) -> str:
    """As a form labels it. A place in a list counts from 1."""
    if isinstance(name, int):
        return str(name + 1)
    return " ".join(_UNITS.get(word, word) for word in name.split("_"))


def fault_in_words(fault: Mapping[str, Any]) -> str:
    """For one of the errors of a pydantic `ValidationError`."""
    kind, limits = fault["type"], fault.get("ctx", {})
    if kind in ("string_too_short", "too_short") and limits["min_length"] == 1:
        return "it cannot be empty"
    if kind in _WORDS:
        shown = {n: f"{v:,.10g}" if isinstance(v, int | float) else v for n, v in limits.items()}
        return _WORDS[kind].format(**shown)
    if wanted := _KINDS.get(kind.partition("_")[0]):
        return f"it must be {wanted}"
    return str(fault["msg"]).removeprefix("Value error, ")
