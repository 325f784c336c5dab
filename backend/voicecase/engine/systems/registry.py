"""The systems by name. A module of this package registers one by defining `SYSTEM`."""

import importlib
import pkgutil
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import Field, ValidationError

from voicecase.engine import systems
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import Frozen, describe_errors
from voicecase.engine.systems.base import System

DEFAULT = "ivector"


def default_systems(*, with_model: bool) -> list[str]:
    """The strongest that can be had."""
    return ["neural"] if with_model else [DEFAULT]


@cache
def system_types() -> dict[str, type[System]]:
    """Every system, the default first."""
    names = (module.name for module in pkgutil.iter_modules(systems.__path__))
    modules = (importlib.import_module(f"{systems.__name__}.{name}") for name in names)
    found = [module.SYSTEM for module in modules if hasattr(module, "SYSTEM")]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: kind.name != DEFAULT)}


def make_system(name: str, settings: Mapping[str, Any] | None = None) -> System:
    """A system with its defaults, but for the settings given. Tables of settings may be partial."""
    if name not in system_types():
        raise Refusal(f"There is no system called '{name}'. Use {', '.join(system_types())}.")
    kind = system_types()[name]
    try:
        return kind.model_validate(_overlaid(kind().model_dump(), settings or {}))
    except ValidationError as error:
        raise Refusal(f"Settings of the {name} system: {describe_errors(error)}.") from None


def _overlaid(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, Mapping) and isinstance(given, Mapping)):
        return given
    return {**defaults, **{key: _overlaid(defaults.get(key), given[key]) for key in given}}


def labelled(systems: Sequence[System]) -> list[System]:
    """The systems, with a number after each label that several have: neural-1, neural-2."""
    counts, seen = Counter(each.label for each in systems), Counter[str]()
    result = []
    for system in systems:
        seen[system.label] += 1
        numbered = system.model_copy(update={"label": f"{system.label[:36]}-{seen[system.label]}"})
        result.append(numbered if counts[system.label] > 1 else system)
    return result


class SystemSettings(Frozen):
    """A system as it is stored."""

    name: str
    settings: dict[str, Any] = Field(default_factory=dict)
    label: str = Field(default_factory=lambda given: given.get("name"))

    @staticmethod
    def of(system: System) -> "SystemSettings":
        """With every setting, so that a later default changes nothing."""
        settings = system.model_dump(mode="json")
        return SystemSettings(name=system.name, settings=settings, label=system.label)

    def system(self, changes: Mapping[str, Any] | None = None) -> System:
        """The system, with any changes of settings. Tables of settings may be partial."""
        settings = _overlaid(self.settings, changes or {})
        return make_system(self.name, {**settings, "label": self.label})
