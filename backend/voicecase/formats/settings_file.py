"""Settings as TOML."""

import tomllib
from pathlib import Path
from typing import Any

from voicecase.engine.errors import Refusal

_MAX_BYTES = 100_000


def read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MAX_BYTES:
        raise Refusal(f"{path.name} is over {_MAX_BYTES // 1000} kB, too large for settings.")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path.name} is not TOML in UTF-8: {error}.") from None
