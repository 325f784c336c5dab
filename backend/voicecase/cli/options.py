"""Options that several commands share."""

import ctypes
import os
import platform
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
        help="ivector (the default without --model), thesis, neural, gmm-ubm, formants or nasals. "
        "Several are fused.",
    ),
]
ModelsOption = Annotated[
    list[Path] | None,
    typer.Option("--model", metavar="ONNX", help="The neural system's network. Several are fused."),
]
ConditionOption = Annotated[
    str | None,
    typer.Option(metavar="NAME_OR_TOML", help="Simulate landline, mobile, interview or a chain."),
]
MatchOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN",
        help="Pair only recordings that agree in this column. By default sex and language, "
        "and `none` pairs all.",
    ),
]
CacheOption = Annotated[bool, typer.Option(help="Keep measurements and training for later runs.")]


@contextmanager
def workspace_for(cache: bool) -> Iterator["Workspace"]:
    """A workspace with progress bars, and with the user's cache folder if that is wanted."""
    from voicecase.pipeline.workspace import Workspace

    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voicecase"
    _keep_freed_memory()
    with progress_bars() as progress:
        workspace = Workspace(folder if cache else None, progress=progress)
        yield workspace
    if cache:
        workspace.cache.trim(MAX_CACHE_BYTES)


def _keep_freed_memory() -> None:
    """glibc hands each freed array back to the kernel, which costs a tenth of a validation."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for option, megabytes in ((trim_threshold, 256), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(option, megabytes << 20)
