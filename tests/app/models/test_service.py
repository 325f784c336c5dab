import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.lab import ok
from tests.support.services import free_port
from voicecase.app.models.service import systems_for

REPOSITORY = "a-publisher/a-model"


@pytest.fixture(scope="module")
def network(shared):
    return (shared / "models/campplus.onnx").read_bytes()


@pytest.fixture(scope="module")
def hub(network):
    """Answers as Hugging Face does, for one repository."""
    files = {
        f"/{REPOSITORY}/resolve/main/model.onnx": network,
        f"/{REPOSITORY}/resolve/main/README.md": b"Not a model",
    }

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = files.get(self.path)
            self.send_response(200 if content else 404)
            if content:
                self.send_header("X-Repo-Commit", "0" * 40)
                self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            else:
                self.send_header("X-Error-Code", "RepoNotFound")
            self.send_header("Content-Length", str(len(content or b"")))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", free_port()), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def neural(client):
    return next(each for each in ok(client.get("/api/systems")) if each["name"] == "neural")


def downloaded(new_lab, hub, **settings):
    defaults = {"model_repository": REPOSITORY, "model_file": "model.onnx"}
    lab = new_lab(model_hub=hub, **defaults | settings)
    admin = lab.client("admin")
    job_id = ok(admin.post("/api/model/download"))["download_job_id"]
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
    ],
)
def test_a_failed_download_names_its_cause(new_lab, hub, settings, cause):
    state, job = downloaded(new_lab, hub, **settings)
    assert (state["installed"], state["download_job_id"]) == (None, str(job.id))
    assert cause in job.error
