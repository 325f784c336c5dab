"""What long computations are handed besides their data: threads, progress and a memory."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from voicecase.engine.arrays import Arrays
from voicecase.engine.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _compute(key: object, compute: Callable[[], Arrays]) -> Arrays:
    return compute()


@dataclass(frozen=True)
class Run:
    threads: int = field(default_factory=usable_cores)
    progress: Progress = silent
    seed: int = 0
    remember: Callable[[object, Callable[[], Arrays]], Arrays] = _compute
    """Gives the stored result of a stage, or computes it. The key's repr must name the
    stage and every setting behind it; the recordings are part of it already."""

    def map(
        self, work: Callable[[Item], Result], items: Sequence[Item], stage: str | None = None
    ) -> Iterator[Result]:
        """Yield results in the order of the items, so that sums never depend on the threads.

        Only a few results wait at any time, which bounds memory.
        """
        waiting: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(self.threads)
        try:
            started = 0
            for done in range(len(items)):
                while started < len(items) and len(waiting) < 3 * self.threads:
                    waiting.append(pool.submit(work, items[started]))
                    started += 1
                result = waiting.popleft().result()
                if stage:
                    self.progress(stage, done + 1, len(items))
                yield result
        finally:
            pool.shutdown(cancel_futures=True)
