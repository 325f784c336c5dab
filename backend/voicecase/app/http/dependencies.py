"""What routes ask for by name: the site, and the request's transaction."""

from collections.abc import AsyncIterator, Iterator
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from voicecase.app.core.site import Site

CONCURRENT_TRANSACTIONS = 32
"""Fewer than the server's 40 threads, so whoever holds a lock can always get a thread to finish."""


async def _site(request: Request) -> Site:
    return request.app.state.site


CurrentSite = Annotated[Site, Depends(_site)]


async def _turn(request: Request) -> AsyncIterator[None]:
    async with request.app.state.turns:
        yield


def _transaction(
    site: CurrentSite, _: Annotated[None, Depends(_turn, scope="function")]
) -> Iterator[Session]:
    with site.transaction() as db:
        yield db


Db = Annotated[Session, Depends(_transaction, scope="function")]
"""Commits before the answer is sent, so nothing is acknowledged that is not stored."""
