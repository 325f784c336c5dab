"""Options that several commands share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicecase.cli.output import progress_bars

if TYPE_CHECKING:
    from voicecase.pipeline.workspace import Workspace

MAX_CACHE_BYTES = 20 * 10**9

SystemsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--system",
        metavar="NAME_OR_TOML",
        help="ivector (the default), thesis, neural, gmm-ubm, formants or nasals. "
        "Several are fused.",
    ),
]
ConditionOption = Annotated[
    str | None,
    typer.Option(metavar="NAME_OR_TOML", help="Simulate landline, mobile, interview or a chain."),
]
CacheOption = Annotated[bool, typer.Option(help="Keep measurements and training for later runs.")]


@contextmanager
def workspace_for(cache: bool) -> Iterator["Workspace"]:
    """A workspace with progress bars, and with the user's cache folder if that is wanted."""
    from voicecase.pipeline.workspace import Workspace

    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voicecase"
    with progress_bars() as progress:
        workspace = Workspace(folder if cache else None, progress=progress)
        yield workspace
    if cache:
        workspace.cache.trim(MAX_CACHE_BYTES)
