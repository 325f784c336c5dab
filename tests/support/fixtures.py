"""Fixtures for the application, loaded as a plugin so that every test folder has them.

They run embedded, or on PostgreSQL and Redis when VOICECASE_TEST_SERVICES is "laboratory".
Imports wait until a fixture is used, which keeps the engine's tests quick to start.
"""

import os
import shutil
from contextlib import ExitStack, closing
from functools import cache

import pytest

SERVICES = os.environ.get("VOICECASE_TEST_SERVICES", "embedded")
OFFLINE = "needs a download from Hugging Face"
"""The one skip that CI allows, since it can install everything else."""


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skipping_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skipping_in_ci((yield))


def _forbid_skipping_in_ci(report):
    forbidden = os.environ.get("VOICECASE_TEST_NO_SKIPS") and OFFLINE not in str(report.longrepr)
    if report.skipped and forbidden:
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def postgres():
    from tests.support.services import Postgres

    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def redis_server():
    from tests.support.services import Redis

    with closing(Redis()) as server:
        yield server


@pytest.fixture(scope="session")
def new_settings(request, tmp_path_factory):
    """Makes the settings of a new laboratory, whose database is a copy of a migrated one."""
    from voicecase.app.core.settings import Settings
    from voicecase.app.core.site import open_site

    @cache
    def template(services):
        url = None
        if services == "laboratory":
            url = request.getfixturevalue("postgres").new_database()
        settings = Settings(data=tmp_path_factory.mktemp("template"), database_url=url)
        open_site(settings).close()
        return settings

    def make(services=SERVICES, **options):
        source, data = template(services), tmp_path_factory.mktemp("lab") / "data"
        shutil.copytree(source.data, data)
        addresses = {"database_url": None, "broker_url": None}
        if services == "laboratory":
            addresses = {
                "database_url": request.getfixturevalue("postgres").new_database(
                    source.database_url
                ),
                "broker_url": request.getfixturevalue("redis_server").new_database(),
            }
        return Settings(data=data, **addresses | options)

    if SERVICES == "laboratory":
        template(SERVICES)
        request.getfixturevalue("redis_server")  # started now, so that it outlasts the labs
    return make


@pytest.fixture(scope="session")
def new_lab(new_settings):
    """Makes a laboratory that runs in this process. Keywords are settings, or `services`."""
    from tests.support.lab import Lab

    with ExitStack() as labs:
        yield lambda **options: labs.enter_context(closing(Lab(new_settings(**options))))


@pytest.fixture(scope="module")
def new_live(new_settings):
    """Makes a laboratory with a real server and workers, which last to the module's end."""
    from tests.support.lab import LiveLab

    with ExitStack() as labs:
        yield lambda **options: labs.enter_context(closing(LiveLab(new_settings(**options))))


@pytest.fixture
def lab(new_lab):
    with closing(new_lab()) as lab:
        yield lab


@pytest.fixture
def live(new_live):
    with closing(new_live()) as live:
        yield live
    print(live.log.read_text())


@pytest.fixture
def site(lab):
    return lab.site


@pytest.fixture
def admin(lab):
    return lab.client("admin")


@pytest.fixture
def practitioner(lab):
    return lab.client("practitioner")


@pytest.fixture
def reviewer(lab):
    return lab.client("reviewer")


@pytest.fixture
def anonymous(lab):
    return lab.client()


@pytest.fixture(scope="module")
def chromium():
    from tests.support.browser import launch

    with launch() as browser:
        yield browser


@pytest.fixture
def open_page(chromium):
    """Opens a page as someone with the given roles. A script error fails the test."""
    from tests.support.browser import Visits

    with closing(Visits(chromium)) as visits:
        yield visits.open
    assert visits.errors == []
