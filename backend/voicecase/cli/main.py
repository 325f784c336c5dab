"""The `voicecase` command."""

import importlib
import pkgutil
import sys

import typer

from voicecase.cli import commands
from voicecase.engine.errors import Refusal

app = typer.Typer(
    help="Forensic voice comparison: validated likelihood ratios from case recordings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(commands.__path__):
    command = importlib.import_module(f"{commands.__name__}.{module.name}").command
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=module.name)
    else:
        app.command(module.name)(command)


def main() -> None:
    """Run a command. Bad input ends in one plain message."""
    try:
        app()
    except Refusal as refusal:
        sys.exit(f"Error: {refusal}")
    except OSError as error:
        sys.exit(
            f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}"
        )
