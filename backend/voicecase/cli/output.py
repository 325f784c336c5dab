"""What commands print: results on standard output, and progress on standard error."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer
from rich import progress as bars
from rich.console import Console

from voicecase.engine.progress import Progress

if TYPE_CHECKING:
    from voicecase.engine.validation.results import Metrics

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


def print_metrics(metrics: "Metrics", as_json: bool) -> None:
    if as_json:
        typer.echo(metrics.model_dump_json(indent=2))
        return
    from voicecase.reports.counts import count_facts
    from voicecase.reports.metrics import bounds_in_words, cllr_with_interval, recorded

    values = {
        label: cllr_with_interval(metrics, name)
        if name in ("cllr", "cllr_reported")
        else write(getattr(metrics, name))
        for name, label, write, _ in recorded(metrics)
    }
    values["Caps on the LR"] = bounds_in_words(metrics.bounds)
    print_facts([("Speakers", f"{metrics.speakers:,}"), *count_facts(metrics), *values.items()])


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        typer.echo(f"Warning: {message}", err=True)
