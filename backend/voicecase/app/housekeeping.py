"""Keeps the cache within its limit, and clears what interrupted work left behind."""

import contextlib
import os
import shutil
import time
from pathlib import Path

from voicecase.app.site import Site

ABANDONED_AFTER_S = 24 * 3600


def tidy(site: Site) -> None:
    trim_cache(site.cache_folder, int(site.settings.cache_limit_mb * (1 << 20)))
    for path in site.scratch_folder.iterdir():
        with contextlib.suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime < ABANDONED_AFTER_S:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def trim_cache(folder: Path, limit_bytes: int) -> None:
    """Delete the entries used longest ago until the rest fit. A job computes them again."""
    entries = []
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with contextlib.suppress(FileNotFoundError):
                status = path.stat()
                entries.append((max(status.st_atime, status.st_mtime), status.st_size, path))
    excess = sum(size for _, size, _ in entries) - limit_bytes
    for _, size, path in sorted(entries):
        if excess <= 0:
            break
        path.unlink(missing_ok=True)
        excess -= size
