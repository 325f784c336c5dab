"""Saving a form over something that a colleague may have changed since it was opened."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from voicecase.app.core.errors import Conflict
from voicecase.app.http.schemas import Input


class Edit(Input):
    seen: dict[str, Any] | None = None
    """The fields as the caller read them. With it, only what the caller changed is saved."""


class Overtaken(Conflict):
    def __init__(self, message: str, current: dict[str, Any]) -> None:
        super().__init__(message)
        self.current = current


Given = TypeVar("Given", bound=Edit)


def merged(edit: Given, current: Mapping[str, object]) -> Given:
    """The caller's changes with everybody else's, or a conflict where both changed one field.

    The caller holds the lock on whatever `current` was read from.
    """
    mine, theirs = edit.model_dump(mode="json"), to_jsonable_python(current)
    seen = {name: value for name, value in (edit.seen or {}).items() if name in theirs}
    untouched = {name for name in seen if _same(mine[name], seen[name])}
    clashes = [
        name.removesuffix("_id").replace("_", " ") + _quoted(theirs[name]) * (name[-3:] != "_id")
        for name, then in seen.items()
        if name not in untouched and not any(_same(theirs[name], v) for v in (then, mine[name]))
    ]
    if clashes:
        raise Overtaken(
            f"Somebody else has meanwhile changed the {', and the '.join(clashes)}. Yours is not "
            "saved yet. Work theirs into it if you need to, and save again.",
            theirs,
        )
    return edit.model_copy(update={name: current[name] for name in untouched})


def fields_of(row: object, *names: str) -> dict[str, object]:
    return {name: getattr(row, name) for name in names}


def _same(one: object, other: object) -> bool:
    """A form's empty box stands for None."""
    return one == other or not (one or other)


def _quoted(value: object) -> str:
    if isinstance(value, bool) or not value:
        return " to yes" if value else " to no" if value is False else " to nothing"
    return f" to “{value}”" if isinstance(value, str) else ""
