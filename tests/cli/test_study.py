import json

import pytest
from typer.testing import CliRunner

from tests.support.studies import voices_manifest
from voicecase.cli.main import app
from voicecase.engine.errors import Refusal


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("voices")
    for name, speakers in (("train", range(20)), ("test", range(20, 31))):
        voices_manifest(folder, speakers, ("call", "chat"), 7, name)
    (folder / "quick.toml").write_text('system = "gmm-ubm"\nmax_gaussians = 4\nubm_frames = 5000')
    (folder / "grid.toml").write_text("[[row]]\nrelevance = 4\n[[row]]\nrelevance = 16\n")
    return folder


@pytest.fixture
def study(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))

    def run(words):
        data = ["--train", "train.csv", "--test", "test.csv", "--system", "quick.toml"]
        arguments = ["study", *words.split(), *data, "--out", str(tmp_path / "out")]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


def test_a_mismatch_study_writes_its_report_and_tables(study, tmp_path):
    result = study(
        "mismatch --attribute Style --questioned call --known chat --other-questioned chat "
        "--grid grid.toml --questioned-s 4 --json"
    )
    printed, out = json.loads(result.stdout), tmp_path / "out"
    assert printed == json.loads((out / "study.json").read_text())
    assert printed["settings"]["other"]["known"]["value"] == "chat"
    assert sorted(row["rank"] for row in printed["findings"]["rows"]) == [1, 2]
    assert (out / "report.pdf").read_bytes().startswith(b"%PDF")
    evaluated = CliRunner().invoke(app, ["evaluate", str(out / "trials-mixed.csv"), "--json"])
    expected = printed["findings"]["evaluations"]["mixed"]["metrics"]["cllr"]
    assert json.loads(evaluated.stdout)["cllr"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("sessions --half-s 2.2", "within sessions and"),
        ("enough-data --speech 3 --speech 500 --draws 1 --seeds 1", "With 3 seconds of speech"),
    ],
)
def test_the_other_studies_print_their_finding(study, tmp_path, words, said):
    assert said in study(f"{words} --questioned chat --known chat").stdout
    assert (tmp_path / "out" / "report.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("mismatch --questioned-condition mobile", "no mismatch to study"),
        ("mismatch --other-known chat --grid all", "no grid called 'all'"),
        ("mismatch --other-known chat --seeds 0", "^seeds: "),
        ("mismatch --other-known chat --development test.csv", "Leave them out"),
        ("enough-data --training-speakers 3", "at least 10 training speakers"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(study, tmp_path, words, message):
    with pytest.raises(Refusal, match=message):
        study(words)
    assert not (tmp_path / "out").exists()
