"""Finds the features: each folder of `app` with a tables, routes or tasks module."""

import importlib
from pathlib import Path
from types import ModuleType
from typing import Literal

from voicecase import app


def load(part: Literal["tables", "routes", "tasks"]) -> list[ModuleType]:
    return [
        importlib.import_module(f"{app.__name__}.{path.parent.name}.{part}")
        for path in sorted(Path(app.__file__).parent.glob(f"*/{part}.py"))
    ]


def load_all() -> None:
    """Import every feature, so that all tables and job handlers are known."""
    load("tables")
    load("tasks")
