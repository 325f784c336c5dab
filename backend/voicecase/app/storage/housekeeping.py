"""Keeps the cache within its limit, and clears what interrupted work left behind."""

import contextlib
import shutil
import time

from voicecase.app.core.site import Site
from voicecase.app.storage.erasing import finish_scrub, sweep_cache
from voicecase.app.storage.spare_space import keep_spare_space
from voicecase.pipeline.cache import Cache

ABANDONED_AFTER_S = 24 * 3600


def tidy(site: Site) -> None:
    Cache(site.cache_folder).trim(int(site.settings.cache_limit_mb * (1 << 20)))
    site.files.finish_discards()
    sweep_cache(site)
    finish_scrub(site)
    keep_spare_space(site)
    for path in site.scratch_folder.iterdir():
        with contextlib.suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime < ABANDONED_AFTER_S:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
