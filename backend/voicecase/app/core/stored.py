"""Typed JSON columns. Each value carries its format number, so that old rows always open."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

from pydantic import TypeAdapter
from sqlalchemy import JSON, Dialect
from sqlalchemy.types import TypeDecorator

from voicecase.engine.errors import Refusal

Upgrade: TypeAlias = Callable[[Any], Any]
"""From the JSON of one format to that of the next."""


class Stored(TypeDecorator[Any]):
    """Keeps a value as `{"format": n, "value": …}`.

    A new field with a default needs nothing more. Any other change to the type, or to a type in
    it, needs a further upgrade here, which raises the format. `tests/released` holds us to that.
    Assign a new value to change one.
    """

    impl = JSON(none_as_null=True)
    cache_ok = True

    def __init__(self, kind: Any, upgrades: tuple[Upgrade, ...] = ()) -> None:
        super().__init__()
        self.kind, self.upgrades = kind, upgrades

    @property
    def format(self) -> int:
        return len(self.upgrades) + 1

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.kind)

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        if value is None:
            return None
        checked = self.adapter.validate_python(value)
        return {"format": self.format, "value": self.adapter.dump_python(checked, mode="json")}

    def process_result_value(self, stored: Any, dialect: Dialect) -> Any:
        if stored is None:
            return None
        if stored["format"] > self.format:
            raise Refusal("A newer voicecase stored this. Upgrade voicecase to open it.")
        value = stored["value"]
        for upgrade in self.upgrades[stored["format"] - 1 :]:
            value = upgrade(value)
        return self.adapter.validate_python(value)
