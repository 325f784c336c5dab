"""Options shared by the commands that open a laboratory's data."""

from pathlib import Path
from typing import Annotated

import typer

DataOption = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The data folder.", show_default="./voicecase-data"),
]
