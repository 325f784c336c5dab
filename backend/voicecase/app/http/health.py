"""What anyone may ask: whether the server is up, and what the login page must show."""

import os
from importlib.metadata import version

from fastapi import APIRouter, Response
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from voicecase.app.accounts.first_admin import needs_first_admin
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.schemas import Output

router = APIRouter(tags=["site"])
VERSION = version("voicecase")


class SiteOut(Output):
    version: str
    synthetic: bool
    needs_first_admin: bool


class Readiness(Output):
    database: bool
    broker: bool
    files: bool


@router.get("/site")
def read_site(site: CurrentSite, db: Db) -> SiteOut:
    return SiteOut(
        version=VERSION, synthetic=site.synthetic, needs_first_admin=needs_first_admin(db)
    )


@router.get("/health", status_code=204)
async def check_health() -> None:
    """Answers while the process lives."""


@router.get("/ready", responses={503: {"model": Readiness}})
def check_readiness(site: CurrentSite, response: Response) -> Readiness:
    """Answers 200 only if the database, the broker and the file store can all be used."""
    try:
        with site.transaction() as db:
            database = db.scalar(select(1)) == 1
    except SQLAlchemyError:
        database = False
    readiness = Readiness(
        database=database,
        broker=site.broker.is_reachable(),
        files=os.access(site.files.folder, os.W_OK),
    )
    if not all(readiness.model_dump().values()):
        response.status_code = 503
    return readiness
