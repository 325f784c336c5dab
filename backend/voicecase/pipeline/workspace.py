"""Where the pipeline works: its cache, its threads and its progress."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import scipy.linalg  # noqa: F401 (its BLAS must be loaded before it can be limited)
from threadpoolctl import threadpool_limits

from voicecase.engine.progress import Progress, silent
from voicecase.engine.run import Run, usable_cores
from voicecase.pipeline.cache import Cache


@dataclass(frozen=True)
class Workspace:
    """A cache, threads and a progress callback."""

    cache_folder: Path | None = None
    """Without one, work is kept in a temporary folder for as long as the workspace lives."""
    threads: int = field(default_factory=usable_cores)
    progress: Progress = silent
    keeps_exhibits: bool = False
    """Cache what is measured of exhibits too, which is for whoever also erases it with them."""

    @cached_property
    def cache(self) -> Cache:
        if self.cache_folder:
            self.cache_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return Cache(self.cache_folder)
        folder = tempfile.mkdtemp(prefix="voicecase-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Cache(Path(folder))

    @property
    def exhibit_cache(self) -> Cache | None:
        """The cache, if exhibits may go into it."""
        return self.cache if self.keeps_exhibits else None

    @contextmanager
    def running(self, seed: int = 0) -> Iterator[Run]:
        """Threads are ours and BLAS has one each: faster, and the same sums on any machine size."""
        with threadpool_limits(1):
            yield Run(self.threads, self.progress, seed)
