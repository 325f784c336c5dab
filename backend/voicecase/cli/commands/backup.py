from pathlib import Path
from typing import Annotated

import typer

from voicecase.cli.output import progress_bars
from voicecase.cli.site_options import DataOption
from voicecase.engine.errors import Refusal


def command(
    backup: Annotated[Path, typer.Argument(help="A new folder to write.")], data: DataOption = None
) -> None:
    """Back up the database and stored files, consistently, even while the server runs."""
    from voicecase.app.backups.backup import back_up
    from voicecase.app.core.settings import read_settings
    from voicecase.app.core.site import open_existing_site

    site = open_existing_site(read_settings(data=data))
    with progress_bars() as progress:
        faulty = back_up(site, backup, progress)
    if faulty:
        raise Refusal(
            f"{backup} holds everything but {len(faulty):,} missing or damaged stored file(s). "
            "Keep your older backups, and run `voicecase verify`."
        )
    typer.echo(f"Backed up {site.folder} to {backup}")
