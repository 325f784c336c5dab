"""Nothing leaves the machine, and nobody else can pose as the broker."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.services import free_port, wait_until
from voicecase.app.core.broker import Broker
from voicecase.app.core.settings import Settings

pytestmark = pytest.mark.slow

WHOLE_CASE = """
import sys
from pathlib import Path
from tests.support.analyses import case_recordings, ready_case
from tests.support.lab import LiveLab, ok
from tests.support.populations import import_population, speech_manifest
from tests.support.reports import CaseReport
from voicecase.app.core.settings import Settings

shared, folder = map(Path, sys.argv[1:])
lab = LiveLab(Settings(data=folder / "data"))
try:
    model = ("model.onnx", (shared / "models/campplus.onnx").read_bytes())
    ok(lab.client("admin").post("/api/model/file", files={"file": model}))
    population = import_population(lab, speech_manifest(shared, folder, speakers=24, seconds=7))
    voices, client = case_recordings(shared, folder, 7), lab.client("practitioner")
    case = ready_case(lab, client, population, voices["call"], voices["interview"])
    analysis = case.accept(case.validate())
    report = CaseReport(client, case.id).start(analysis_ids=[analysis["id"]])
    print(analysis["systems"], analysis["status"], report.pdf()[:4])
finally:
    lab.close()
"""


def test_a_whole_case_with_a_model_opens_no_outside_connection(shared, tmp_path):
    """Traced in the kernel, since a library's own code is not seen from Python."""
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    (home := tmp_path / "home").mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ}
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect", "-o", tmp_path / "trace"]
    done = subprocess.run(
        [*trace, sys.executable, "-c", WHOLE_CASE, shared, tmp_path],
        env=kept | {"HOME": str(home)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "['neural'] compared b'%PDF'" in done.stdout, done.stderr
    calls = [line for line in (tmp_path / "trace").read_text().splitlines() if "AF_INET" in line]
    assert {re.search('"(.*?)"', line)[1] for line in calls} == {"127.0.0.1"}
    assert not any("htons(53)" in line for line in calls)
    assert not [path for path in home.rglob("*") if re.search("(?i)microsoft|onnx", path.name)]


def test_a_brokers_certificate_is_checked(tmp_path):
    if not (shutil.which("redis-server") and shutil.which("openssl")):
        pytest.skip("needs Redis and OpenSSL")
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True)
    options = f"--port 0 --tls-port {port} --bind 127.0.0.1 --tls-auth-clients no".split()
    files = ["--save", "", "--tls-key-file", key, "--tls-cert-file", certificate]

    def reachable(host, query=""):
        with closing(Broker(Settings(broker_url=f"rediss://{host}:{port}/0{query}"))) as broker:
            return broker.is_reachable()

    with subprocess.Popen(["redis-server", *options, *files], stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: reachable("127.0.0.1", f"?ssl_ca_certs={certificate}"), "Redis", 30)
            assert not reachable("127.0.0.1")
            assert not reachable("localhost", f"?ssl_ca_certs={certificate}")
        finally:
            server.kill()
