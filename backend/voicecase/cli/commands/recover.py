import secrets
from typing import Annotated

import typer

from voicecase.cli.site_options import DataOption
from voicecase.engine.errors import Refusal


def command(
    username: Annotated[str, typer.Argument(help="Whose password to reset.")],
    data: DataOption = None,
) -> None:
    """Print a temporary password for an account, for when no admin can log in."""
    from sqlalchemy import select

    from voicecase.app.accounts.tables import User
    from voicecase.app.cases.resets import reset_password
    from voicecase.app.core.settings import read_settings
    from voicecase.app.core.site import open_existing_site

    password = secrets.token_urlsafe(12)
    with open_existing_site(read_settings(data=data)).transaction() as db:
        user = db.scalar(select(User).filter_by(username=username.casefold(), active=True))
        if user is None:
            raise Refusal(f"No active account has the username {username}.")
        reset_password(db, None, user, password)
    typer.echo(f"Temporary password for {user.username}: {password}")
