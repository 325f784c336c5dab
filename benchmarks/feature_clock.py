"""Collecting the times of features.py, and printing them as a table."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

INTERFACES = ("browser", "api", "cli", "python")
HEADINGS = ("Feature", "Size", "Browser", "HTTP API", "Command line", "Python", "Target")
Steps = Mapping[str, Callable[[], object]]
"""By feature. A step first does any earlier one that it needs and that has not been done."""


class Timings:
    def __init__(self) -> None:
        self.rows: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        self.targets_s: dict[str, dict[str, float]] = defaultdict(dict)

    def markdown(self) -> str:
        lines = [list(HEADINGS), ["---"] * len(HEADINGS)]
        for row, sizes in self.rows.items():
            targets = self.targets_s[row]
            for size, taken_s in sizes.items():
                cells = [_cell(taken_s.get(each), targets.get(each)) for each in INTERFACES]
                lines.append([row, size, *cells, ", ".join(f"{s:g}" for s in targets.values())])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(seconds: float | None, target_s: float | None) -> str:
    if seconds is None:
        return ""
    return f"**{seconds:.2f}**" if target_s and seconds > target_s else f"{seconds:.2f}"


class Clock:
    """Times one interface at one size."""

    def __init__(self, timings: Timings, size: str, interface: str) -> None:
        self.timings, self.size, self.interface = timings, size, interface

    def note(self, row: str, seconds: float, target_s: float | None = None) -> None:
        self.timings.rows[row][self.size][self.interface] = seconds
        if target_s:
            self.timings.targets_s[row][self.interface] = target_s
        print(f"{self.size}, {self.interface}, {row}: {seconds:.2f} s", file=sys.stderr)

    @contextmanager
    def __call__(self, row: str) -> Iterator[None]:
        start_s = time.perf_counter()
        yield
        self.note(row, time.perf_counter() - start_s)
