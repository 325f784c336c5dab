"""Real PostgreSQL and Redis servers, each on a free loopback port and in a folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest
import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what="the condition", timeout_s=120):
    """Give the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return value


def _memory_folder():
    """A database for each test is thousands of small files, which a disk is slow to delete."""
    memory = Path("/dev/shm")
    return memory if memory.is_dir() and shutil.disk_usage(memory).free > 1 << 33 else None


class Postgres:
    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        if not initdb:
            pytest.skip("needs PostgreSQL")
        self.programs = Path(initdb).resolve().parent
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="voicecase-postgres-", dir=_memory_folder()))
        self.options = {"cwd": self.folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL will not run as root
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        arguments = ["-U", "voicecase", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "-N"]
        subprocess.run([initdb, "-D", "data", *arguments], check=True, **self.options)
        self.start()

    def url(self, database):
        return f"postgresql://voicecase@127.0.0.1:{self.port}/{database}"

    def start(self):
        arguments = ["-D", "data", "-F", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = subprocess.Popen(
            [self.programs / "postgres", *arguments], stderr=subprocess.DEVNULL, **self.options
        )
        wait_until(self._answers, "PostgreSQL")

    def _answers(self):
        assert self.process.poll() is None, "PostgreSQL stopped"
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, template_url="/template1"):
        """Give the address of a new database, empty or a copy."""
        name, template = f"lab_{uuid4().hex}", template_url.rpartition("/")[2]
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Redis:
    """Keeps nothing, so it is empty after a restart."""

    DATABASES = 2000

    def __init__(self):
        if not shutil.which("redis-server"):
            pytest.skip("needs Redis")
        self.port = free_port()
        self.numbers = iter(range(self.DATABASES))
        self.start()

    def start(self):
        arguments = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(
            ["redis-server", *arguments, "--databases", str(self.DATABASES)],
            stdout=subprocess.DEVNULL,
        )
        wait_until(self._answers, "Redis")

    def _answers(self):
        assert self.process.poll() is None, "Redis stopped"
        try:
            with redis.Redis("127.0.0.1", self.port, retry=None) as client:
                return client.ping()
        except redis.ConnectionError:
            return False

    def new_database(self):
        return f"redis://127.0.0.1:{self.port}/{next(self.numbers)}"

    def stop(self):
        self.process.kill()
        self.process.wait()

    close = stop
