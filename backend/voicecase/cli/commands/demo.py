"""`voicecase demo`: a finished case to look through."""

import signal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from voicecase.cli.output import print_facts, progress_bars


def command(
    population: Annotated[
        Path | None,
        typer.Option(metavar="MANIFEST", help="Real speech, in place of synthetic voices."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="0 takes any free port.", show_default="8000"),
    ] = None,
) -> None:
    """Work through one case in a temporary laboratory, and serve it."""
    from voicecase.app.http.server import listen, serve
    from voicecase.demo.laboratory import ROLES, build_demo, demo_settings

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder is removed
    with TemporaryDirectory(prefix="voicecase-demo-") as folder:
        settings = demo_settings(Path(folder), port)
        with listen(settings):  # a port that is taken should not cost the wait
            pass
        with progress_bars() as progress:
            demo = build_demo(settings, population, progress)

        def welcome(url: str) -> None:
            typer.echo(
                "\nThe demo is ready." + ("" if population else " Its voices are synthetic.")
            )
            print_facts(
                [
                    ("Finished case", f"{url}/cases/{demo.case_id}/report"),
                    ("Usernames", ", ".join(ROLES)),
                    ("Password", demo.password),
                ]
            )
            typer.echo(
                "Start as practitioner. Ctrl-C stops the demo and deletes all that is in it."
            )

        serve(settings, welcome)
