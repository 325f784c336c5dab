from typing import Annotated

import typer

from voicecase.cli.site_options import DataOption


def command(
    data: DataOption = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="0 takes any free port.", show_default="8000"),
    ] = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    workers: Annotated[
        bool | None, typer.Option(help="Run jobs here too.", show_default="workers")
    ] = None,
) -> None:
    """Serve the web application."""
    from voicecase.app.core.settings import read_settings
    from voicecase.app.http.server import serve

    serve(read_settings(data=data, port=port, host=host, workers=workers))
