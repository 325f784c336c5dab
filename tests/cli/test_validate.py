import csv
import json
import subprocess
import sys

import numpy as np
import pytest
import soundfile


def voicecase(*arguments):
    command = [sys.executable, "-m", "voicecase", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def refusal(*arguments):
    done = voicecase(*arguments)
    assert done.returncode and not done.stdout and "Traceback" not in done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def out(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("validated")
    done = voicecase(
        *("validate", "--train", corpus.train, "--test", corpus.test, "--out", folder, "--json"),
        *("--match", "Sex", "--no-cache", "--questioned-s", 10, "--known-s", 12),
    )
    assert "Measuring training speech" in done.stderr
    assert json.loads(done.stdout) == json.loads((folder / "metrics.json").read_text())
    return folder


def test_validate_writes_what_evaluate_reads(out, tmp_path):
    assert (out / "report.pdf").read_bytes().startswith(b"%PDF")
    header = (out / "trials.csv").read_text("utf-8-sig").splitlines()[0]
    assert header == "questioned,known,questioned_speaker,known_speaker,score,log10_lr"
    done = voicecase("evaluate", out / "trials.csv", "--json", "--out", tmp_path)
    assert json.loads(done.stdout) == json.loads((out / "metrics.json").read_text())
    assert (tmp_path / "tippett.svg").exists()


def test_compare_takes_a_channel_and_a_marking_and_says_it_is_unreviewed(corpus, out, tmp_path):
    one, again, other, _ = (each.path for each in corpus.outsiders)
    plain = json.loads(voicecase("compare", out / "system.zip", one, again, "--json").stdout)
    assert 0 < plain["log10_lr"] <= plain["log10_lr_unbounded"]

    call, marks = tmp_path / "call.wav", tmp_path / "marks.txt"
    soundfile.write(call, np.column_stack([soundfile.read(p)[0] for p in (other, one)]), 16000)
    marks.write_text("0\t20\tcaller\n")
    assert "channel" in refusal("compare", out / "system.zip", call, again)
    options = ("--questioned-channel", 2, "--questioned-marking", marks)
    printed = voicecase("compare", out / "system.zip", call, again, *options).stdout
    assert f"(log10 {plain['log10_lr']:.2f})" in printed and "unreviewed" in printed


def test_compare_wants_a_reason_for_a_second_voice(corpus, out, tmp_path):
    one, again, other, _ = (each.path for each in corpus.outsiders)
    parts = [soundfile.read(path, frames=n * 16000)[0] for path, n in ((one, 14), (other, 7))]
    soundfile.write(call := tmp_path / "call.wav", np.concatenate(parts), 16000)
    assert "second voice" in refusal("compare", out / "system.zip", call, again)
    reason = ("--questioned-one-voice", "He mimics a friend.")
    assert "He mimics" in voicecase("compare", out / "system.zip", call, again, *reason).stdout


def test_bad_input_gets_one_plain_message(corpus, out, tmp_path):
    def validate(*options, test=corpus.test):
        return refusal(
            "validate",
            "--train",
            corpus.train,
            "--test",
            test,
            "--out",
            tmp_path,
            "--no-cache",
            *options,
        )

    (tmp_path / "bad.toml").write_text('system = "thesis"\ngausians = 8\n')
    assert "gausians" in validate("--system", tmp_path / "bad.toml")
    assert "no system called 'best'" in validate("--system", "best")
    (tmp_path / "short.csv").write_text("file,speaker\na.wav,1\n")
    assert "session" in validate(test=tmp_path / "short.csv")
    assert "nowhere.csv" in validate(test=tmp_path / "nowhere.csv")
    audio = corpus.outsiders[0].path
    assert "not a system archive" in refusal("compare", audio, audio, audio)
    assert "bad.toml" in refusal("compare", out / "system.zip", tmp_path / "bad.toml", audio)


def test_a_table_of_exhibits_gets_a_row_for_every_pair(corpus, out, tmp_path):
    one, again, other, _ = (each.path for each in corpus.outsiders)
    soundfile.write(tmp_path / "silent.wav", np.zeros(80_000), 16000)
    rows = [f"{one};Questioned", "silent.wav;questioned", f"{again};known", f"{other};known"]
    (tmp_path / "exhibits.csv").write_text("\n".join(["File;Condition", *rows]))
    asked = ("compare", out / "system.zip", "--exhibits", tmp_path / "exhibits.csv", "--out")
    assert json.loads(voicecase(*asked, tmp_path / "table.csv", "--json").stdout)["refused"] == 2
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        same, different, *refused = csv.DictReader(file)
    assert (same["questioned"], same["known"], same["refusal"]) == (str(one), str(again), "")
    assert float(different["log10_lr"]) < 0 < float(same["log10_lr"])
    assert all(row["log10_lr"] == "" and "0 s of speech" in row["refusal"] for row in refused)

    assert "one of the inputs" in refusal(*asked, tmp_path / "exhibits.csv")
    assert "--exhibits and --out" in refusal(*asked[:-1])
    (tmp_path / "exhibits.csv").write_text(f"file,condition\n{one},both\n")
    assert "neither questioned nor known" in refusal(*asked, tmp_path / "table.csv")


def test_trials_are_paired_by_sex_unless_that_is_turned_off(corpus, out, tmp_path):
    def different_trials(*options):
        sets = ("--train", corpus.train, "--test", corpus.test)
        done = voicecase("validate", *sets, "--out", tmp_path, "--no-cache", "--json", *options)
        return json.loads(done.stdout)["different_trials"]

    by_sex = json.loads((out / "metrics.json").read_text())["different_trials"]
    assert different_trials() == by_sex < different_trials("--match", "none")


def test_options_that_do_not_go_together_are_refused(corpus, tmp_path):
    def validate(*options):
        return refusal("validate", "--out", tmp_path, "--no-cache", *options)

    everyone = ("--population", corpus.train)
    assert "either --population" in validate(*everyone, "--test", corpus.test)
    assert "--like" in validate(*everyone, "--known-channel", 1)
    assert "there are none here" in validate(*everyone, "--known-condition", "inferred")
    inside, outside = corpus.design.train[0].path, corpus.outsiders[0].path
    assert "one of the population's recordings" in validate(*everyone, "--like", inside, outside)
