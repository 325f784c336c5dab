"""`validate` and `compare` with the between-session paper's systems, on synthetic voices."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from voicecase.cli.main import app
from voicecase.demo.voices import Voices
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations.textgrid import write_textgrid
from voicecase.formats.audio import write_wav
from voicecase.formats.tables.reading import write_csv

pytestmark = pytest.mark.slow

SECONDS = 14
SUBSETS = {"train": range(1, 21), "test": range(21, 35)}
SUSPECT, STRANGER = 35, 36


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def write_recording(stem, speaker, session):
    """Its table has formants of its own, which tell speakers apart far better than the audio's."""
    spoken, rng = (
        Voices().speak(speaker, session, "", SECONDS),
        np.random.default_rng([speaker, session]),
    )
    write_wav(stem.with_suffix(".wav"), spoken.waveform)
    tokens = () if (speaker, session) == (21, 1) else spoken.tokens
    stem.with_suffix(".TextGrid").write_text(write_textgrid({"phones": tokens}, SECONDS))
    times_s = np.arange(0, SECONDS, 0.01)
    own_hz = np.random.default_rng(speaker).normal([1500, 2700], 120)
    rows = np.column_stack([times_s, rng.normal(own_hz, 40, (len(times_s), 2))]).round(2).tolist()
    stem.with_suffix(".csv").write_bytes(write_csv(["time_s", "f2_hz", "f3_hz"], rows))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phonetic")
    for speaker in range(1, STRANGER + 1):
        for session in (1, 2):
            write_recording(folder / f"{speaker}-{session}", speaker, session)
    columns = ["file", "speaker", "session", "annotation", "formants"]
    for subset, speakers in SUBSETS.items():
        rows = [
            [f"{n}-{s}.wav", n, s, f"{n}-{s}.TextGrid", f"{n}-{s}.csv"]
            for n in speakers
            for s in (1, 2)
        ]
        for kind, width in (("bare", 3), ("labelled", 4), ("measured", 5)):
            table = write_csv(columns[:width], [row[:width] for row in rows])
            (folder / f"{kind}-{subset}.csv").write_bytes(table)
    (folder / "own.toml").write_text('system = "formants"\nmeasurements = "table"')
    (folder / "small.toml").write_text('system = "gmm-ubm"\nmax_gaussians = 32')
    return folder


@pytest.fixture(autouse=True)
def in_the_corpus(corpus, monkeypatch):
    monkeypatch.chdir(corpus)


def validate(kind, out, *systems):
    manifests = "--train", f"{kind}-train.csv", "--test", f"{kind}-test.csv"
    options = [word for system in systems for word in ("--system", system)]
    return run(
        "validate", *manifests, "--out", out, "--no-cache", "--questioned-tokens", 6, *options
    )


def compare(out, speaker, *more):
    questioned, known = f"{speaker}-1", f"{SUSPECT}-2"
    files = out / "system.zip", f"{questioned}.wav", f"{known}.wav"
    phones = "--questioned-phones", f"{questioned}.TextGrid", "--known-phones", f"{known}.TextGrid"
    return json.loads(run("compare", *files, *phones, "--json", *more).stdout)


def test_a_fusion_lists_a_recording_without_tokens_and_compares_a_case(tmp_path):
    said = " ".join(
        validate("labelled", tmp_path, "small.toml", "formants", "nasals").output.split()
    )
    assert "21-1.wav was left out, with its trials. It has 0 tokens for the formants system" in said
    assert "21-1.wav" not in (tmp_path / "trials.csv").read_text()
    same, different = compare(tmp_path, SUSPECT), compare(tmp_path, STRANGER)
    assert same["log10_lr"] > 0 > different["log10_lr"]
    for name in ("gmm-ubm", "formants", "nasals"):
        assert same["scores"][name] > different["scores"][name]
    with pytest.raises(Refusal, match=r"35-1.wav has 0 tokens.*labelled AY"):
        run("compare", tmp_path / "system.zip", "35-1.wav", "35-2.wav")
    with pytest.raises(Refusal, match="tracks them itself"):
        compare(tmp_path, SUSPECT, "--questioned-formants", "35-1.csv")


def test_own_measurements_decide_the_result(tmp_path):
    validate("measured", tmp_path, "own.toml")
    tables = "--known-formants", "35-2.csv", "--questioned-formants"
    own, other = (compare(tmp_path, SUSPECT, *tables, f"{n}-1.csv") for n in (SUSPECT, STRANGER))
    assert own["log10_lr"] > 0 > other["log10_lr"]
    with pytest.raises(Refusal, match="formant table"):
        compare(tmp_path, SUSPECT)


def test_a_manifest_without_annotations_is_told_what_a_token_is(tmp_path):
    with pytest.raises(Refusal, match="labelled M or m, of 50 ms or more"):
        validate("bare", tmp_path, "nasals")
