import io
import os
import re
import subprocess
import sys

import httpx2
import pytest
from pypdf import PdfReader

from tests.support.lab import Lab, ok
from tests.support.populations import speech_manifest
from voicecase.app.core.settings import Settings
from voicecase.demo.laboratory import ROLES, build_demo
from voicecase.demo.material import real_material
from voicecase.engine.errors import Refusal
from voicecase.engine.progress import silent
from voicecase.formats.tables.manifest import read_manifest

pytestmark = pytest.mark.slow


def issued_text(client, case_id):
    [report] = ok(client.get(f"/api/cases/{case_id}/reports"))["reports"]
    assert report["state"] == "issued"
    name = report["documents"][0]["name"]
    pdf = client.get(f"/api/cases/{case_id}/reports/{report['id']}/documents/{name}/pdf")
    return [page.extract_text().lower() for page in PdfReader(io.BytesIO(pdf.content)).pages]


def test_the_demo_serves_a_finished_synthetic_case_and_leaves_nothing(tmp_path):
    elsewhere = {
        "VOICECASE_DATA": str(tmp_path / "laboratory"),
        "VOICECASE_DATABASE_URL": f"postgresql:///laboratory?host={tmp_path}",
        "TMPDIR": str(tmp_path),
    }
    command = [sys.executable, "-m", "voicecase", "demo", "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | elsewhere, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            said = ""
            while "Ctrl-C" not in said:
                line = demo.stdout.readline()
                assert line, said
                said += line
            url, case_id = re.search(r"(http://\S+)/cases/(\S+)/report", said).groups()
            password = re.search(r"Password +(\S+)", said)[1]
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                for role in reversed(ROLES):
                    ok(client.post("/api/login", json={"username": role, "password": password}))
                assert ok(client.get("/api/site"))["synthetic"]
                [analysis] = ok(client.get(f"/api/cases/{case_id}/analyses"))["in_this_case"]
                assert 0.02 < analysis["cllr"] < 0.8
                detail = ok(client.get(f"/api/cases/{case_id}/analyses/{analysis['id']}"))
                assert detail["comparisons"][0]["ratio"]["log10_lr"] > 0
                assert all("synthetic" in page for page in issued_text(client, case_id))
        finally:
            demo.terminate()
    assert demo.returncode == 0
    assert not [path for path in tmp_path.iterdir() if "demo" in path.name or path.is_dir()]


def test_real_speech_is_not_called_synthetic_and_its_suspect_is_held_out(shared, tmp_path):
    manifest = speech_manifest(shared, tmp_path / "speech", speakers=25, seconds=15)
    settings = Settings(data=tmp_path / "demo")
    demo = build_demo(settings, manifest, silent)
    lab = Lab(settings)
    try:
        client = lab.client(username="practitioner")
        assert not lab.site.synthetic
        assert not any("synthetic" in page for page in issued_text(client, demo.case_id))
        [population] = ok(client.get("/api/populations"))["items"]
        assert (population["speakers"], population["recordings"]) == (24, 48)
    finally:
        lab.close()


def test_the_exhibits_come_from_two_sessions_and_their_own_sides(tmp_path):
    rows = [
        "a1.wav,a,1,known",
        "a2.wav,a,1,questioned",
        "b1.wav,b,1,known",
        "b2.wav,b,2,questioned",
    ]
    for row in rows:
        (tmp_path / row[:6]).write_text(row)
    manifest = tmp_path / "all.csv"
    manifest.write_text("\n".join(["file,speaker,session,condition", *rows]))
    material = real_material(manifest, tmp_path / "demo")
    assert [each.name for each in material.exhibits.values()] == ["b2.wav", "b1.wav"]
    assert [row.file for row in read_manifest(material.manifest)] == ["a1.wav", "a2.wav"]

    manifest.write_text("\n".join(["file,speaker,session,condition", *rows[:3]]))
    with pytest.raises(Refusal, match="two sessions"):
        real_material(manifest, tmp_path / "other")
