"""Grids of settings: the thesis's, or a user's own."""

from pathlib import Path
from typing import Any

from voicecase.engine.errors import Refusal
from voicecase.formats.settings_file import read_toml

THESIS_COLUMNS = (
    "gaussians",
    "ubm_iterations",
    "rank",
    "rank_iterations",
    "lda_dimensions",
    "plda_iterations",
)
_TABLE_3_1 = (
    (512, 10, 200, 5, 100, 10),
    (512, 10, 200, 5, 50, 10),
    (512, 10, 100, 10, 25, 10),
    (512, 10, 50, 30, 25, 10),
    (512, 10, 50, 50, 25, 25),
    (512, 10, 50, 75, 25, 50),
    (256, 10, 200, 5, 100, 10),
    (256, 10, 200, 5, 50, 10),
    (256, 10, 100, 5, 50, 10),
    (256, 10, 100, 50, 50, 25),
    (256, 10, 100, 10, 25, 10),
    (256, 10, 50, 20, 25, 10),
    (256, 10, 50, 30, 25, 10),
    (256, 10, 50, 50, 25, 25),
    (256, 10, 50, 75, 25, 50),
    (256, 15, 50, 50, 25, 25),
    (256, 15, 50, 75, 25, 50),
    (128, 10, 50, 50, 25, 25),
)
THESIS_GRID = tuple(dict(zip(THESIS_COLUMNS, row, strict=True)) for row in _TABLE_3_1)


def load_grid(name: str) -> tuple[dict[str, Any], ...]:
    """`thesis`, or a TOML file with a `[[row]]` table for each row."""
    if name.strip().lower() == "thesis":
        return THESIS_GRID
    if not name.lower().endswith(".toml"):
        raise Refusal(f"There is no grid called '{name}'. Use thesis, or a TOML file.")
    content = read_toml(Path(name))
    rows = content.pop("row", None)
    if content or not (rows and isinstance(rows, list) and all(isinstance(r, dict) for r in rows)):
        raise Refusal(
            f"{name} must hold only [[row]] tables, each with the settings that it changes. "
            "Name the system with --system."
        )
    return tuple(rows)
