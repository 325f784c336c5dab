"""The base of every trained model, which caches and archives keep as named arrays."""

from dataclasses import Field, dataclass, fields
from typing import Any, Self, get_type_hints

from voicecase.engine.arrays import Arrays


@dataclass(frozen=True)
class Parameters:
    """A frozen dataclass of arrays, and of further `Parameters`, whose arrays join its own.

    An array is stored under its field's name, or under the field's `stored_as` metadata. A field
    that defaults to None may be left out. Released archives hold these names, so they never change.
    """

    def arrays(self) -> Arrays:
        """The model as it is stored."""
        stored: dict[str, Any] = {}
        for each in fields(self):
            value = getattr(self, each.name)
            if isinstance(value, Parameters):
                stored |= value.arrays()
            elif value is not None:
                stored[_stored_name(each)] = value
        return stored

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        """The model that was stored. Raises KeyError if an array is missing."""
        values, parts = dict[str, Any](), _parts(cls)
        for each in fields(cls):
            if part := parts.get(each.name):
                values[each.name] = part.of(arrays)
            elif each.default is not None or _stored_name(each) in arrays:
                values[each.name] = arrays[_stored_name(each)]
        return cls(**values)


def _stored_name(field: Field[Any]) -> str:
    return field.metadata.get("stored_as", field.name)


def _parts(kind: type) -> dict[str, type[Parameters]]:
    hints = get_type_hints(kind).items()
    return {n: hint for n, hint in hints if type(hint) is type and issubclass(hint, Parameters)}


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    """For storing several parts of one kind together."""
    return {prefix + name: array for name, array in arrays.items()}


def unprefixed(prefix: str, arrays: Arrays) -> Arrays:
    """The part that `prefixed` stored."""
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
