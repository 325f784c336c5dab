import typer

from voicecase.cli.site_options import DataOption


def command(data: DataOption = None) -> None:
    """Create or upgrade the data folder and database. `serve` does this too."""
    from voicecase.app.core.settings import read_settings
    from voicecase.app.core.site import open_site

    site = open_site(read_settings(data=data))
    site.close()
    typer.echo(f"{site.folder} and its database are up to date.")
