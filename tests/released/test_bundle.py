"""A released bundle still reproduces and imports."""

import hashlib
import json

import pytest
from typer.testing import CliRunner

from tests.support.lab import ok
from voicecase.cli.main import app
from voicecase.pipeline.bundles.case import open_bundle


def test_it_reproduces_its_stored_ratios_and_cllr(stored, expected):
    done = CliRunner().invoke(app, ["reproduce", str(stored / "bundle.zip"), "--json"])
    assert done.exit_code == 0, done.output
    result = json.loads(done.stdout)
    assert result["reproduced"]
    for now, then in zip(result["analyses"], expected["analyses"].values(), strict=True):
        metrics = {check["name"]: check["recomputed"] for check in now["metrics"]}
        assert metrics["cllr"] == pytest.approx(then["cllr"], abs=0.001)
        checks = {each["questioned"][0]: each["checks"] for each in now["comparisons"]}
        assert checks.keys() == then["ratios"].keys()
        for name, ratio in then["ratios"].items():
            recomputed = {check["name"]: check["recomputed"] for check in checks[name]}
            for key in ("log10_lr", "log10_lr_unbounded"):
                assert recomputed[key] == pytest.approx(ratio[key], abs=0.001), (name, key)


def test_its_caps_are_checked_and_its_redefined_figures_are_named(stored):
    command = ["reproduce", str(stored / "bundle.zip")]
    for analysis in json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["analyses"]:
        checked = {check["name"] for check in analysis["metrics"]}
        assert {"bounds high", "system bounds high", "cllr_min", "eer"} <= checked
        assert {"ci95", "cllr interval high"} <= set(analysis["not_compared"]) - checked
    assert "computed by an earlier definition" in CliRunner().invoke(app, command).stdout


def test_it_opens_with_the_issued_pdfs(stored, expected):
    with open_bundle(stored / "bundle.zip") as bundle:
        for sha256 in expected["report"]["pdf_sha256"].values():
            assert hashlib.sha256(bundle.paths[sha256].read_bytes()).hexdigest() == sha256


def test_a_laboratory_imports_its_exhibits_markings_and_condition(
    stored, expected, lab, practitioner
):
    upload = {"file": ("bundle.zip", (stored / "bundle.zip").read_bytes())}
    imported = ok(practitioner.post("/api/bundles", files=upload))
    lab.run_jobs()
    assert lab.job(imported["job_id"]).state == "succeeded"
    url = f"/api/cases/{imported['case_id']}"
    assert ok(practitioner.get(url))["reference"] == expected["case"]["reference"]
    exhibits = {each["name"]: each for each in ok(practitioner.get(f"{url}/exhibits"))}
    assert exhibits.keys() == expected["exhibits"].keys()
    for name, then in expected["exhibits"].items():
        now = exhibits[name]
        assert (now["side"], now["sha256"]) == (then["side"], then["sha256"])
        marking = ok(practitioner.get(f"{url}/exhibits/{now['id']}/markings/1"))
        assert [[each["start_s"], each["end_s"]] for each in marking["speech"]] == then["speech"]
    conditions = ok(practitioner.get("/api/conditions", params={"case_id": imported["case_id"]}))
    assert expected["condition"] in [each["name"] for each in conditions]
