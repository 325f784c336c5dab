"""The web application: every feature's routes under /api, and the interface everywhere else."""

import anyio
from fastapi import FastAPI

from voicecase.app.core import features
from voicecase.app.core.resources import INTERFACE
from voicecase.app.core.site import Site
from voicecase.app.http import health
from voicecase.app.http.dependencies import CONCURRENT_TRANSACTIONS
from voicecase.app.http.guard import Guard
from voicecase.app.http.problems import answer_problems
from voicecase.app.http.schemas import Problem


def create_api() -> FastAPI:
    """The operations alone, which is enough to describe them."""
    app = FastAPI(
        title="voicecase",
        version=health.VERSION,
        docs_url=None,  # those pages fetch their scripts from the internet
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Problem, "description": "Refused, with the cause"}},
    )
    for module in (health, *features.load("routes")):
        app.include_router(module.router, prefix="/api")
    return app


def create_app(site: Site) -> FastAPI:
    app = create_api()
    app.state.site = site
    app.state.turns = anyio.Semaphore(CONCURRENT_TRANSACTIONS)
    answer_problems(app)
    app.add_middleware(Guard, site=site)
    app.frontend("/", directory=INTERFACE, fallback="index.html", check_dir=False)
    return app
