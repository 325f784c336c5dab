"""What long computations are handed besides their data: threads, progress and a memory."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import TypeVar

from voicecase.engine.arrays import Arrays
from voicecase.engine.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    """Those that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _compute(key: object, compute: Callable[[], Arrays]) -> Arrays:
    return compute()


@dataclass(frozen=True)
class Run:
    """The threads, progress, seed and memory of one computation."""

    threads: int = field(default_factory=usable_cores)
    progress: Progress = silent
    seed: int = 0
    remember: Callable[[object, Callable[[], Arrays]], Arrays] = _compute
    """Gives the stored result of a stage, or computes it. The key must name the
    stage and every setting behind it; the recordings are part of it already."""

    def map(
        self, work: Callable[[Item], Result], items: Sequence[Item], stage: str | None = None
    ) -> Iterator[Result]:
        """Yield results in the order of the items, so that sums never depend on the threads.

        Only a few results wait at any time, which bounds memory.
        """
        pooled = self._pooled(work, items) if self.threads > 1 else (work(i) for i in items)
        with closing(pooled):  # so that no work goes on after a failure or a cancellation
            for done, result in enumerate(pooled, 1):
                if stage:
                    self.progress(stage, done, len(items))
                yield result

    def _pooled(
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> Generator[Result, None, None]:
        waiting: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(self.threads)
        try:
            for item in items:
                waiting.append(pool.submit(work, item))
                if len(waiting) > 3 * self.threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
