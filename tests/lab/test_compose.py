"""docker-compose.yml's own commands, run as plain processes on real PostgreSQL and Redis."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from sqlalchemy import select

from tests.support.handlers import IN_WORKERS, open_gate, stored, submit
from tests.support.lab import Lab
from tests.support.services import free_port, wait_until
from voicecase.app.core.settings import Settings
from voicecase.app.jobs.tables import Job

pytestmark = pytest.mark.slow

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())[
    "services"
]


def test_only_the_web_port_is_published_and_no_secret_has_a_default():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]
    assert [name for name, each in SERVICES.items() if "healthcheck" not in each] == ["migrate"]
    for service in SERVICES.values():
        for name, value in service.get("environment", {}).items():
            assert "PASSWORD" not in name or ":?" in value
            if name.startswith("VOICECASE_"):
                assert name.removeprefix("VOICECASE_").lower() in Settings.model_fields


def test_the_services_start_turn_healthy_and_share_a_job(postgres, redis_server, tmp_path):
    settings = Settings(
        data=tmp_path / "data",
        database_url=postgres.new_database(),
        broker_url=redis_server.new_database(),
        port=free_port(),
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | settings.environment() | {"PATH": path, "PYTHONPATH": IN_WORKERS}
    here = {"0.0.0.0": "127.0.0.1", ":8000": f":{settings.port}", "/tmp/": f"{tmp_path}/"}

    def start(words):
        for inside, outside in here.items():
            words = [word.replace(inside, outside) for word in words]
        return subprocess.Popen(words, env=environment, stderr=subprocess.DEVNULL)

    def is_healthy(name):
        kind, *words = SERVICES[name]["healthcheck"]["test"]
        return start(["sh", "-c", *words] if kind == "CMD-SHELL" else words).wait() == 0

    assert not is_healthy("web") and not is_healthy("worker")
    assert start(SERVICES["migrate"]["command"]).wait() == 0
    with contextlib.ExitStack() as running:
        for name in ("web", "worker", "worker"):
            running.callback(running.enter_context(start(SERVICES[name]["command"])).terminate)
        site = running.enter_context(contextlib.closing(Lab(settings))).site
        submit(site, "test.split", part="test.gated", parts=[{}, {}])

        def busy_workers():
            with site.transaction() as db:
                return set(db.scalars(select(Job.worker).filter_by(state="running")))

        wait_until(lambda: len(busy_workers()) == 2, "each worker to take a part")
        open_gate(site)
        wait_until(lambda: len(stored(site)) == 3, "the job")
        assert stored(site) == [{}, {}, {"joined": 2}]
        wait_until(lambda: is_healthy("web") and is_healthy("worker"), "the health checks")
