"""A released laboratory keeps its case, whether its folder is opened or its backup restored."""

import hashlib
import shutil
import sqlite3
from contextlib import closing
from uuid import uuid4

import pytest
from typer.testing import CliRunner

from tests.support.analyses import INFERRED, ReadyCase
from tests.support.lab import Lab, ok
from tests.support.reports import CaseReport
from voicecase.app.core.migration import current_revision
from voicecase.app.core.settings import Settings
from voicecase.cli.main import app

pytestmark = pytest.mark.slow


def run(settings, *arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), env=settings.environment())
    assert done.exit_code == 0, done.output
    return done.stdout


def embedded(folder):
    return Settings(data=folder, database_url=None, broker_url=None)


def logged_in(lab, expected):
    client = lab.client()
    login = {"username": "practitioner", "password": expected["password"]}
    ok(client.post("/api/login", json=login))
    return client


def address(expected, analysis):
    return f"/api/cases/{expected['case']['id']}/analyses/{expected['analyses'][analysis]['id']}"


def ratios_of(analysis, keys):
    assert not any(each["refusal"] for each in analysis["comparisons"])
    return {
        (each["questioned"][0], key): each["ratio"][key]
        for each in analysis["comparisons"]
        for key in keys
    }


def flat(ratios, keys):
    return {(name, key): ratio[key] for name, ratio in ratios.items() for key in keys}


@pytest.fixture(scope="module", params=["opened", "restored"])
def upgraded(request, stored, tmp_path_factory):
    settings = embedded(tmp_path_factory.mktemp(request.param) / "data")
    if request.param == "opened":
        shutil.copytree(stored / "data", settings.data)
    else:
        run(settings, "restore", stored / "backup")
    with closing(Lab(settings)) as lab:
        yield lab


@pytest.fixture(scope="module")
def client(upgraded, expected):
    return logged_in(upgraded, expected)


def test_it_reaches_the_migration_of_a_new_laboratory(upgraded, site):
    with upgraded.site.engine.connect() as old, site.engine.connect() as new:
        assert current_revision(old) == current_revision(new)
    assert upgraded.site.synthetic


def test_verify_finds_no_faults(upgraded):
    assert "Faults: none" in run(upgraded.site.settings, "verify")


@pytest.mark.parametrize("name", ["compared", "waiting"])
def test_an_analysis_has_its_stored_results(client, expected, name):
    url, then = address(expected, name), expected["analyses"][name]
    now = ok(client.get(url))
    assert (now["status"], now["cllr"]) == (then["status"], then["cllr"])
    keys = ("log10_lr", "log10_lr_unbounded", "lr", "bounds")
    assert ratios_of(now, keys) == flat(then["ratios"], keys)
    for comparison in now["comparisons"]:
        notes = then["ratios"][comparison["questioned"][0]]["notes"]
        assert set(notes) <= set(comparison["ratio"]["notes"])
    trials = client.get(f"{url}/trials.csv").content
    assert hashlib.sha256(trials).hexdigest() == then["trials_sha256"]


def test_the_issued_pdfs_are_the_same_bytes(client, expected):
    report, then = CaseReport(client, expected["case"]["id"]), expected["report"]
    assert (report.now["state"], report.now["identifier"]) == ("issued", then["identifier"])
    names = [document["name"] for document in report.now["documents"]]
    hashes = {name: hashlib.sha256(report.pdf(name)).hexdigest() for name in names}
    assert hashes == then["pdf_sha256"]


def test_the_case_and_its_issued_report_are_shown(client, expected):
    case_id = expected["case"]["id"]
    url, report = f"/api/cases/{case_id}", CaseReport(client, case_id)
    assert ok(client.get(url))["title"] == expected["case"]["title"]
    assert len(ok(client.get(f"{url}/analyses"))["in_this_case"]) == len(expected["analyses"])
    assert ok(client.get(f"{url}/history"))
    exhibits = {each["name"]: each["not_ready"] for each in ok(client.get(f"{url}/exhibits"))}
    assert exhibits == dict.fromkeys(expected["exhibits"])
    conditions = ok(client.get("/api/conditions", params={"case_id": case_id}))
    assert expected["condition"] in [each["name"] for each in conditions]
    for name in expected["report"]["pdf_sha256"]:
        assert expected["report"]["identifier"] in str(report.document(name))


@pytest.mark.parametrize("name", ["compared", "waiting"])
def test_a_validation_report_is_still_drawn(client, expected, name):
    url = address(expected, name)
    cllr = ok(client.get(url))["validation"]["cllr"]
    assert cllr in str(ok(client.get(f"{url}/report")))
    assert client.get(f"{url}/report.pdf").content.startswith(b"%PDF")


@pytest.mark.parametrize("name", ["compared", "waiting"])
def test_an_analysis_says_that_it_should_be_computed_again(client, expected, name):
    url = address(expected, name)
    assert "should be computed again" in ok(client.get(url))["recompute"]
    assert "should be computed again" in client.get(f"{url}/report").text
    case = f"/api/cases/{expected['case']['id']}"
    assert all(each["superseded"] for each in ok(client.get(f"{case}/analyses"))["in_this_case"])


def test_the_waiting_analysis_can_no_longer_be_accepted(client, expected):
    refused = client.post(f"{address(expected, 'waiting')}/acceptance", json={"reason": "Hurry."})
    assert refused.status_code == 422
    assert "Start a new analysis" in refused.json()["detail"]


def test_the_issued_report_is_amended_with_a_new_analysis(stored, expected, tmp_path):
    with closing(Lab(embedded(shutil.copytree(stored / "data", tmp_path / "data")))) as lab:
        client, old = logged_in(lab, expected), expected["analyses"]["compared"]
        report = CaseReport(client, expected["case"]["id"])
        report.start(analysis_ids=[old["id"]], amendment_reason="The ratio was computed again.")
        assert all(name in str(report.document()) for name in old["ratios"])
        assert "should be computed again" in str(report.document())
        assert "should be computed again" in " ".join(report.now["obstacles"])

        case = ReadyCase(lab, client, expected["case"]["id"], {})
        case.plan = ok(client.get(address(expected, "compared")))["plan"]
        assert case.plan | INFERRED == case.plan
        new = case.accept(case.validate())
        assert not new["superseded"] and new["recompute"] is None
        assert all(each["ratio"] for each in new["comparisons"])
        report.edit(analysis_ids=[new["id"]], amendment_reason="The ratio was computed again.")
        report.issue(lab.client(username="reviewer"))
        assert report.now["identifier"] != expected["report"]["identifier"]
        assert report.pdf().startswith(b"%PDF")


def test_known_exhibits_that_no_analysis_combined_become_different_speakers(
    stored, expected, tmp_path
):
    folder = shutil.copytree(stored / "data", tmp_path / "data")
    with closing(sqlite3.connect(folder / "voicecase.sqlite")) as old, old:
        old.execute("CREATE TEMP TABLE more AS SELECT * FROM exhibits WHERE side = 'known'")
        old.execute("UPDATE more SET id = ?, name = 'b.wav', marking_version = 0", [uuid4().hex])
        old.execute("INSERT INTO exhibits SELECT * FROM more")
    with closing(Lab(embedded(folder))) as lab:
        client = logged_in(lab, expected)
        case = ok(client.get(url := f"/api/cases/{expected['case']['id']}"))
        known = [each for each in ok(client.get(f"{url}/exhibits")) if each["side"] == "known"]
        assert {each["speakers"][0]["speaker"] for each in known} == {
            case["known_speaker"],
            "the speaker in b.wav",
        }
        assert ok(client.get(address(expected, "compared")))["outdated"] == []
