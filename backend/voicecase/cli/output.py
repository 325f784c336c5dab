"""What commands print: results on standard output, and progress on standard error."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich import progress as bars
from rich.console import Console

from voicecase.engine.progress import Progress

JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage, or a line for each where standard error is no terminal."""
    console = Console(stderr=True, markup=False)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    tasks: dict[str, bars.TaskID] = {}
    with bars.Progress(*columns, console=console, disable=not console.is_terminal) as display:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = display.add_task(stage)
                if not console.is_terminal:
                    console.print(f"{stage}…")
            display.update(tasks[stage], completed=done, total=total)

        yield report


def print_facts(facts: Iterable[tuple[str, str]]) -> None:
    """Print labels and values as two aligned columns."""
    rows = list(facts)
    width = max(len(label) for label, _ in rows)
    for label, value in rows:
        typer.echo(f"{label:<{width}}  {value}")


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        typer.echo(f"Warning: {message}", err=True)
