"""Prints what a check of a laboratory found."""

from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from voicecase.app.backups.verify import Findings


def print_findings(findings: "Findings", as_json: bool = False) -> None:
    """Exits with status 1 if anything is wrong."""
    faults = findings.faults()
    if as_json:
        typer.echo(findings.model_dump_json(indent=2))
    else:
        for fault in faults:
            typer.echo(fault)
        typer.echo(
            f"Checked {findings.files:,} files and {findings.audit.events:,} audit events. "
            f"Faults: {len(faults) or 'none'}.\nLast audit hash: {findings.audit.last_hash}"
        )
        if findings.missing or findings.damaged:
            typer.echo("`voicecase restore BACKUP --mend` puts files back from a backup.")
        if findings.orphaned:
            typer.echo("`voicecase verify --delete-orphans` deletes files that nothing refers to.")
    if faults:
        raise typer.Exit(1)
