from typing import Annotated

import typer

from voicecase.cli.findings import print_findings
from voicecase.cli.output import JsonOption, progress_bars
from voicecase.cli.site_options import DataOption


def command(
    data: DataOption = None,
    delete_orphans: Annotated[
        bool, typer.Option("--delete-orphans", help="Delete stored files that nothing refers to.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check every stored hash and the audit chain, and find missing and orphaned files."""
    from voicecase.app.audit import service as audit
    from voicecase.app.backups.verify import verify
    from voicecase.app.core.settings import read_settings
    from voicecase.app.core.site import open_existing_site

    site = open_existing_site(read_settings(data=data))
    with progress_bars() as progress:
        findings = verify(site, progress)
    if delete_orphans and findings.orphaned:
        with site.transaction() as db:
            site.files.discard(db, findings.orphaned)
            audit.record(db, None, "orphans.deleted", files=len(findings.orphaned))
        findings.orphaned = [
            each for each in findings.orphaned if site.files.location(each).exists()
        ]
    print_findings(findings, as_json)
