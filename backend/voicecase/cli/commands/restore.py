from pathlib import Path
from typing import Annotated

import typer

from voicecase.cli.findings import print_findings
from voicecase.cli.output import progress_bars
from voicecase.cli.site_options import DataOption


def command(
    backup: Annotated[Path, typer.Argument(help="A folder that `voicecase backup` wrote.")],
    data: DataOption = None,
    mend: Annotated[
        bool, typer.Option("--mend", help="Only put back a laboratory's missing or damaged files.")
    ] = False,
) -> None:
    """Restore a backup into a new data folder and an empty database, then verify it."""
    from voicecase.app.backups import restore
    from voicecase.app.backups.verify import verify
    from voicecase.app.core.settings import read_settings
    from voicecase.app.core.site import open_existing_site

    settings = read_settings(data=data)
    with progress_bars() as progress:
        if mend:
            site = open_existing_site(settings)
            done = f"Files mended: {restore.mend(site, backup, progress):,}."
        else:
            site = restore.restore(settings, backup, progress)
            done = f"Restored {backup} into {site.folder}"
        findings = verify(site, progress)
    typer.echo(done)
    print_findings(findings)
