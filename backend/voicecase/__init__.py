"""Forensic voice comparison: validated likelihood ratios from case recordings.

`read_manifest` reads a population, and `validate` trains and tests a system on it for two
`Recording`s. Its `compare` then gives their LR. `load` opens a saved system, and `evaluate` judges
any table of trials. `diarise` proposes who speaks when in a conversation.

Bad input raises `Refusal`, whose message names the cause and the way out.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from voicecase.engine.errors import Refusal
    from voicecase.scripting.diarisation import Diarisation, diarise
    from voicecase.scripting.evaluation import Evaluation, evaluate
    from voicecase.scripting.recordings import Population, Recording, read_manifest
    from voicecase.scripting.system import Comparison, System, load
    from voicecase.scripting.validation import Validation, validate

__all__ = [
    "Comparison",
    "Diarisation",
    "Evaluation",
    "Population",
    "Recording",
    "Refusal",
    "System",
    "Validation",
    "diarise",
    "evaluate",
    "load",
    "read_manifest",
    "validate",
]
_HOMES = {
    "engine.errors": ("Refusal",),
    "scripting.diarisation": ("Diarisation", "diarise"),
    "scripting.evaluation": ("Evaluation", "evaluate"),
    "scripting.recordings": ("Population", "Recording", "read_manifest"),
    "scripting.system": ("Comparison", "System", "load"),
    "scripting.validation": ("Validation", "validate"),
}


def __getattr__(name: str) -> object:
    """Each name is loaded when it is first used, which keeps the import quick."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
