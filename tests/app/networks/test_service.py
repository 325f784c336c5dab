import hashlib
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tests.conftest import SEGMENTATION
from tests.support.lab import ok
from tests.support.services import free_port, wait_until
from voicecase.app.core.settings import Settings
from voicecase.app.networks.service import systems_for
from voicecase.app.networks.tasks import REVISION, SEGMENTATION_SHA256, SHA256

REPOSITORY = "a-publisher/a-model"
DEFAULTS = Settings()


@pytest.fixture(scope="module")
def network(shared):
    return (shared / "models/campplus.onnx").read_bytes()


@pytest.fixture(scope="module")
def files(network):
    return {
        f"/{REPOSITORY}/resolve/main/model.onnx": network,
        f"/{REPOSITORY}/resolve/main/README.md": b"Not a model",
        f"/{DEFAULTS.model_repository}/resolve/{REVISION}/{DEFAULTS.model_file}": network,
    }


@pytest.fixture(scope="module")
def hub(files):
    """Answers as Hugging Face does."""

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            endless = self.path.endswith("endless.onnx")
            content = files.get(self.path, b"")
            self.send_response(200 if content or endless else 404)
            self.end_headers()
            self.wfile.write(content)
            with suppress(ConnectionError):
                while endless:
                    self.wfile.write(bytes(100))
                    time.sleep(0.02)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", free_port()), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def neural(client):
    return next(each for each in ok(client.get("/api/systems")) if each["name"] == "neural")


def downloaded(new_lab, hub, asked="?role=embedding", **settings):
    defaults = {"model_repository": REPOSITORY, "model_file": "model.onnx"}
    lab = new_lab(model_hub=hub, **defaults | settings)
    admin = lab.client("admin")
    job_id = ok(admin.post(f"/api/model/download{asked}"))["download_job_id"]
    assert admin.post("/api/model/download").status_code == 409
    lab.run_jobs()
    return ok(admin.get("/api/model")), lab.job(job_id)


def test_without_a_model_the_choice_says_how_to_get_one(practitioner):
    assert "A lab admin can download one" in neural(practitioner)["unavailable"]
    first = ok(practitioner.get("/api/systems"))[0]
    assert (first["name"], first["is_default"], first["unavailable"]) == ("ivector", True, None)


def test_a_phonetic_system_takes_the_laboratorys_labels(lab, practitioner):
    labels = {each["name"]: each["labels"] for each in ok(practitioner.get("/api/systems"))}
    assert "M" in labels["nasals"]
    assert labels["ivector"] is None
    with lab.site.transaction() as db:
        systems, _ = systems_for(db, ["nasals", "ivector"], {"nasals": ["n"]})
    assert [system.name for system in systems] == ["ivector", "nasals"]
    assert systems[1].labels == ("n",)


def test_a_model_is_installed_from_a_file_and_removed(lab, admin, practitioner, network):
    upload = {"files": {"file": ("C:\\models\\cam.onnx", network)}}
    assert practitioner.post("/api/model/file", **upload).status_code == 403
    model = ok(admin.post("/api/model/file", **upload))["installed"]
    sha256 = hashlib.sha256(network).hexdigest()
    assert (model["name"], model["sha256"]) == ("cam.onnx", sha256)
    assert neural(practitioner)["unavailable"] is None
    with lab.site.transaction() as db:
        (system,), assets = systems_for(db, ["neural"])
    assert (system.model_sha256, assets) == (sha256, [sha256])
    assert system.front_end == "kaldi"

    answer = admin.post("/api/model/file", files={"file": ("cut.onnx", network[:100_000])})
    assert answer.status_code == 422
    assert ok(admin.get("/api/model"))["installed"] == model

    ok(admin.delete("/api/model"))
    assert neural(practitioner)["unavailable"]
    assert not lab.site.files.location(sha256).exists()


def test_a_model_is_downloaded_from_the_repository_in_the_settings(new_lab, hub, network):
    state, job = downloaded(new_lab, hub)
    assert (job.state, state["download_job_id"]) == ("succeeded", None)
    assert state["installed"]["sha256"] == hashlib.sha256(network).hexdigest()
    assert REPOSITORY in state["installed"]["source"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model_repository": "moved/away"}, "VOICECASE_MODEL_REPOSITORY"),
        ({"model_file": "README.md"}, "ONNX"),
        ({"model_sha256": "0" * 64}, "was not installed"),
        (DEFAULTS.model_dump(include={"model_repository", "model_file"}), f"and not {SHA256}"),
    ],
)
def test_a_failed_download_names_its_cause(new_lab, hub, settings, cause):
    state, job = downloaded(new_lab, hub, **settings)
    assert (state["installed"], state["download_job_id"]) == (None, str(job.id))
    assert cause in job.error


def test_a_cancelled_download_frees_its_worker(new_lab, hub):
    lab = new_lab(model_hub=hub, model_repository=REPOSITORY, model_file="endless.onnx")
    admin = lab.client("admin")
    job_id = ok(admin.post("/api/model/download"))["download_job_id"]
    (worker := threading.Thread(target=lab.run_jobs, daemon=True)).start()
    wait_until(lambda: lab.job(job_id).stage, "the download")
    ok(admin.post(f"/api/jobs/{job_id}/cancel"))
    wait_until(lambda: not worker.is_alive(), "the worker")
    assert ok(admin.get("/api/model"))["installed"] is None


def test_one_download_installs_both_networks_or_whichever_can_be_had(
    new_lab, hub, files, segmentation
):
    state, job = downloaded(new_lab, hub, "")
    assert (state["segmentation"], state["download_job_id"]) == (None, str(job.id))
    assert state["installed"] and "pyannote-segmentation-3.0" in job.error

    files[urlsplit(SEGMENTATION).path] = segmentation.read_bytes()
    state, job = downloaded(new_lab, hub, "")
    assert job.state == "succeeded"
    assert state["installed"] and state["segmentation"]["sha256"] == SEGMENTATION_SHA256
