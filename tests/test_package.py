"""The wheel, as a user outside the checkout gets it."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx2
import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def build_wheel(folder, **environment):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True
    )


def test_the_wheel_serves_its_own_interface_on_its_own_migrations(tmp_path):
    built = build_wheel(tmp_path)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        names = set(wheel.namelist())
    assert {name.split("/")[0].split("-")[0] for name in names} == {"voicecase"}
    source = ROOT / "backend"
    assert {str(path.relative_to(source)) for path in source.rglob("*.typ")} <= names

    with subprocess.Popen(
        [sys.executable, "-m", "voicecase", "serve", "--port", "0", "--no-workers"],
        cwd=tmp_path,
        env={"PYTHONPATH": str(tmp_path / "installed")},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            link = next(line for line in server.stdout if "/setup#" in line)
            url, invitation = link.strip().split("/setup#")
            (tmp_path / "installed/voicecase/interface/marker.txt").write_text("from the wheel")
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert client.get("/marker.txt").text == "from the wheel"
                page = client.get("/setup", headers={"Accept": "text/html"}).text
                assert client.get(re.search('src="(.*?)"', page)[1]).is_success
                form = {"username": "a", "name": "A", "password": 12 * "a"}
                assert client.post("/api/setup", json=form | {"invitation": invitation}).is_success
        finally:
            server.terminate()
    assert url.startswith("http://127.0.0.1:")


def test_building_without_node_says_so(tmp_path):
    built = build_wheel(tmp_path, PATH=str(tmp_path))
    assert built.returncode != 0
    assert "needs Node.js" in built.stderr
    assert "Traceback" not in built.stderr


def test_lock_files_hold_no_download_address():
    assert "://" not in (ROOT / "constraints.txt").read_text()
    assert '"resolved"' not in (ROOT / "frontend/package-lock.json").read_text()
