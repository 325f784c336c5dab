"""Input past a stated limit is refused in plain words, by a process with little memory."""

import os
import re
import subprocess
import sys
import wave
import zipfile

import pytest

CAP_KB = 1_500_000


def refusal(folder, *arguments):
    capped = ["sh", "-c", f'ulimit -d {CAP_KB}; exec "$@"', "sh", sys.executable, "-m", "voicecase"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "XDG_CACHE_HOME": str(folder)}
    ended = subprocess.run(
        [*capped, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert ended.returncode == 1 and "Traceback" not in ended.stderr, ended.stderr
    return ended.stderr


def sparse(path, size):
    with path.open("ab") as file:
        file.truncate(size)


def write_wav(path, frames=b""):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(frames)


def test_a_table_of_too_many_trials(tmp_path):
    header = b"questioned_speaker,known_speaker,log10_lr\n"
    (tmp_path / "trials.csv").write_bytes(header + b"a,a,1.5\na,b,-1.5\n" * 8_000_000)
    assert "2,000,000" in refusal(tmp_path, "evaluate", "trials.csv")


def test_a_design_of_too_many_trials(tmp_path):
    for part, speakers in (("train", 20), ("test", 1500)):
        rows = ["file,speaker,session"]
        for speaker, session in ((f"{part}{n}", s) for n in range(speakers) for s in "ab"):
            write_wav(tmp_path / f"{speaker}{session}.wav", f"{speaker}{session}".encode())
            rows.append(f"{speaker}{session}.wav,{speaker},{session}")
        (tmp_path / f"{part}.csv").write_text("\n".join(rows))
    arguments = ("--train", "train.csv", "--test", "test.csv", "--out", "out")
    assert "2,000,000" in refusal(tmp_path, "validate", *arguments)


def test_a_manifest_of_too_many_rows(tmp_path):
    (tmp_path / "m.csv").write_text("file,speaker,session\n" + "a.wav,a,1\n" * 5_000_000)
    arguments = ("--train", "m.csv", "--test", "m.csv", "--out", "out")
    assert "200,000" in refusal(tmp_path, "validate", *arguments)


def test_a_recording_that_is_too_long(tmp_path):
    path, size = tmp_path / "long.wav", 13 * 3600 * 8000
    write_wav(path)
    header = path.read_bytes()
    path.write_bytes(
        header[:4] + (size + 36).to_bytes(4, "little") + header[8:40] + size.to_bytes(4, "little")
    )
    sparse(path, 44 + size)
    assert "12 hours" in refusal(tmp_path, "inspect", "long.wav")


@pytest.mark.parametrize("command", ["evaluate huge.csv", "compare huge.csv a.wav a.wav"])
def test_a_file_that_is_too_large(tmp_path, command):
    write_wav(tmp_path / "a.wav")
    sparse(tmp_path / "huge.csv", 5 << 30)
    assert re.search(r"huge\.csv.*(large|limit)", refusal(tmp_path, *command.split()))


@pytest.fixture(scope="module")
def bombs(tmp_path_factory):
    """Archives whose first member claims to unpack to 3 GB."""
    folder = tmp_path_factory.mktemp("bombs")
    write_wav(folder / "a.wav")
    members = {
        "book.xlsx": "xl/workbook.xml",
        "case.zip": "bundle.json",
        "system.zip": "system.json",
    }
    for name, member in members.items():
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, bytes(1 << 20))
            archive.getinfo(member).file_size = 3 << 30
    return folder


@pytest.mark.parametrize(
    "command", ["evaluate book.xlsx", "reproduce case.zip", "compare system.zip a.wav a.wav"]
)
def test_an_archive_that_expands_too_far(bombs, command):
    assert re.search("unpack|larger than|limit", refusal(bombs, *command.split()))
