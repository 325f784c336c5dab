"""A finished case is exported, reproduced with no server, and imported elsewhere."""

import csv
import hashlib
import io
import json
import re
import subprocess
import sys
import zipfile

import pytest

from tests.reports.samples import ARABIC, CHINESE, MARKUP, POLISH, pages
from tests.support.analyses import ready_case
from tests.support.lab import ok
from tests.support.reports import AWKWARD, SECRET, CaseReport, stocked_lab
from voicecase.engine.errors import Refusal
from voicecase.formats.archives.bundle import write_bundle
from voicecase.formats.archives.signing import new_key
from voicecase.pipeline.bundles.reproduce import reproduce
from voicecase.pipeline.workspace import Workspace

pytestmark = pytest.mark.slow

EXHIBIT = f"{CHINESE} {POLISH}.wav"


@pytest.fixture(scope="module")
def finished(new_lab, tmp_path_factory):
    """Gives the case, its analysis, and the path of its bundle."""
    lab, population_id, voices = stocked_lab(new_lab, tmp_path_factory.getbasetemp())
    folder, client = tmp_path_factory.mktemp("bundle"), lab.client("practitioner")
    (folder / EXHIBIT).write_bytes(voices["call"].read_bytes())
    details = {"title": MARKUP, "reference": f"{ARABIC}/../7"}
    case = ready_case(lab, client, population_id, folder / EXHIBIT, voices["interview"], **details)
    ok(client.post(f"{case.url}/analyses", json=case.plan))
    lab.run_jobs()

    marking = {"base_version": 1, "channel": 1, "speech": [{"start_s": 0.5, "end_s": 19.5}]}
    marking["tokens"] = [{"start_s": 1, "end_s": 1.1, "label": "M", "rejected": True}]
    ok(client.post(f"{case.url}/exhibits/{case.plan['known'][0]}/markings", json=marking))
    noise = {"file": ("hum.wav", voices["stranger"].read_bytes())}
    own = {"case_id": case.id}
    sound = ok(client.post("/api/sounds", params=own, data={"kind": "noise"}, files=noise))
    step = {"kind": "noise", "snr_db": 40, "files": [{"sha256": sound["sha256"], "name": "hum"}]}
    ok(client.post("/api/conditions", params=own, json={"name": "Hum", "steps": [step]}))
    left_out = {"attribute": "speaker", "values": [f"{AWKWARD[0]}0"], "exclude": True}
    analysis = case.accept(case.validate(filter={"rules": [left_out]}))
    report = CaseReport(client, case.id).start(analysis_ids=[analysis["id"]])
    report.issue(lab.client("reviewer"))
    (folder / "case.zip").write_bytes(client.get(f"{case.url}/bundle").content)
    assert not list(lab.site.scratch_folder.glob("*/bundle.zip"))
    return case, analysis, folder / "case.zip"


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def forged(path, target, change):
    """A bundle whose index is true to its altered files."""
    files = members(path.read_bytes())
    del files["bundle.json"], files["signature.json"]
    case = json.loads(files["case.json"])
    change(case, files)
    write_bundle(target, files | {"case.json": json.dumps(case).encode()}, new_key())
    return target


def run(*arguments):
    command = [sys.executable, "-m", "voicecase", "reproduce", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_bundle_holds_the_whole_case_and_no_population_audio(finished):
    case, _, path = finished
    files = members(path.read_bytes())
    identifier = CaseReport(case.client, case.id).now["identifier"]
    assert set(files) == {
        "signature.json",
        *("README.txt", "bundle.json", "case.json", "audit.json", "conditions/1-hum.wav"),
        *(f"exhibits/1-{EXHIBIT.replace(' ', '_')}", "exhibits/2-interview.wav"),
        *(f"analyses/{n}/{name}" for n in (1, 2) for name in ("system.zip", "trials.csv")),
        *(f"reports/{identifier}-{name}.pdf" for name in ("case", "validation-2")),
    }
    assert json.loads(files["audit.json"])[-1]["action"] == "report.approved"
    history = case.client.get(f"{case.url}/history").text
    assert hashlib.sha256(path.read_bytes()).hexdigest() in history


def test_no_population_name_is_anywhere_in_a_bundle(finished):
    case, analysis, path = finished
    assert SECRET in case.client.get(f"{case.url}/analyses/{analysis['id']}").text
    files = members(path.read_bytes())
    for name in list(files):
        if name.endswith(".zip"):
            files |= {f"{name}/{inner}": data for inner, data in members(files[name]).items()}
        elif name.endswith(".pdf"):
            files[name] = " ".join(pages(files[name])).encode()
    for name, content in files.items():
        if not name.endswith(".wav"):
            assert SECRET.encode() not in content, name
            assert SECRET.encode("utf-32-le") not in content, name


def test_awkward_names_come_out_right_in_the_laboratorys_own_trials(finished):
    case, analysis, _ = finished
    content = case.client.get(f"{case.url}/analyses/{analysis['id']}/trials.csv").content
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    names = {row["known_speaker"].rstrip("0123456789") for row in rows}
    assert names == {f"'{AWKWARD[0]}", *AWKWARD[1:]}


def test_the_command_reproduces_the_ratio_and_the_metrics(finished):
    _, analysis, path = finished
    result = json.loads(run(path, "--json").stdout)
    unaccepted, compared = result["analyses"]
    assert result["reproduced"]
    assert unaccepted["comparisons"] == []
    assert compared["comparisons"][0]["questioned"] == [EXHIBIT]
    recomputed = {c["name"]: c["recomputed"] for c in compared["comparisons"][0]["checks"]}
    ratio = analysis["comparisons"][0]["ratio"]
    assert recomputed == pytest.approx({name: ratio[name] for name in recomputed}, abs=0.001)
    metrics = {check["name"]: check["recomputed"] for check in compared["metrics"]}
    assert metrics["cllr"] == pytest.approx(analysis["cllr"])


def test_a_forged_ratio_fails_even_with_true_hashes(finished, tmp_path):
    def inflate(case, _):
        case["analyses"][1]["comparisons"][0]["result"]["log10_lr"] += 0.002

    done = run(forged(finished[2], tmp_path / "forged.zip", inflate))
    assert done.returncode == 1
    assert done.stdout.count("DIFFERS") == 1
    assert "Not reproduced: 1 of" in done.stderr


def test_other_forgeries_are_caught(finished, tmp_path):
    def remark(case, _):
        case["analyses"][1]["exhibits"][1]["regions"] = [[0, 19, ""]]

    def flatter(case, _):
        case["analyses"][0]["validations"][0]["result"]["evaluation"]["metrics"]["cllr"] = 0.001

    def swap(_, files):
        files["exhibits/2-interview.wav"] += b"\0"

    for change in (remark, flatter):
        path = forged(finished[2], tmp_path / "forged.zip", change)
        assert not reproduce(path, Workspace()).reproduced
    with pytest.raises(Refusal, match="none of its files has the hash"):
        reproduce(forged(finished[2], tmp_path / "forged.zip", swap), Workspace())


def test_another_laboratory_imports_the_case(finished, lab, practitioner):
    case, _, path = finished
    imported = ok(practitioner.post("/api/bundles", files={"file": ("a.zip", path.read_bytes())}))
    lab.run_jobs()
    assert lab.job(imported["job_id"]).state == "succeeded"
    url = f"/api/cases/{imported['case_id']}"
    theirs, ours = ok(case.client.get(case.url)), ok(practitioner.get(url))
    assert all(ours[key] == theirs[key] for key in ("reference", "title", "propositions"))
    assert ours["declaration"] is None

    def marked(client, address):
        for exhibit in ok(client.get(f"{address}/exhibits")):
            version = f"{address}/exhibits/{exhibit['id']}/markings/{exhibit['marking_version']}"
            marking = ok(client.get(version))
            facts = [exhibit[key] for key in ("name", "sha256", "side", "not_ready")]
            yield facts + [marking[key] for key in ("channel", "speech", "noise", "tokens")]

    assert list(marked(practitioner, url)) == list(marked(case.client, case.url))
    conditions = ok(practitioner.get("/api/conditions", params={"case_id": imported["case_id"]}))
    assert [each["name"] for each in conditions if each["scope"] == "case"] == ["Hum"]
    report = CaseReport(practitioner, imported["case_id"]).start()
    assert "Imported the case" in json.dumps(report.document())


def test_a_bad_bundle_leaves_no_case(finished, practitioner, tmp_path):
    def overlong(case, _):
        case["exhibits"][1]["language"] = "x" * 500

    changed = bytearray(finished[2].read_bytes())
    changed[len(changed) // 2] ^= 1
    for content, cause in (
        (b"", "not a case bundle"),
        (bytes(changed), "changed or damaged"),
        (forged(finished[2], tmp_path / "a.zip", overlong).read_bytes(), "language"),
    ):
        answer = practitioner.post("/api/bundles", files={"file": ("a.zip", content)})
        assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)
    assert ok(practitioner.get("/api/cases"))["total"] == 0


def test_the_signature_is_the_key_that_the_report_prints(finished, tmp_path):
    case, _, path = finished
    key = ok(case.client.get("/api/laboratory"))["keys"][0]["fingerprint"]
    assert key in json.dumps(CaseReport(case.client, case.id).document())
    done = run(path, "--key", key.upper(), "--json")
    assert json.loads(done.stdout)["signed_by"] == key

    anothers = forged(path, tmp_path / "forged.zip", lambda case, files: None)
    with pytest.raises(Refusal, match="not shown to come from the holder"):
        reproduce(anothers, Workspace(), key)


def test_after_an_import_the_marker_is_still_named_and_cannot_approve(finished, lab):
    case, _, path = finished
    marker = ok(case.client.get("/api/me"))["name"]
    importer = lab.client("practitioner", username="importer")
    namesake = lab.client("reviewer", username=marker.lower())
    imported = ok(importer.post("/api/bundles", files={"file": ("a.zip", path.read_bytes())}))
    lab.run_jobs()
    report = CaseReport(importer, imported["case_id"]).start()
    text = json.dumps(report.document(), ensure_ascii=False)
    assert re.search(rf"Marked by \W?{marker} \([^)]*as the imported bundle says", text)
    assert not re.search(r"Marked by \W?Importer", text)
    assert "their own work" in report.send(namesake).json()["detail"]
