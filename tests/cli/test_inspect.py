import hashlib
import json
import subprocess
import sys

import pytest


def inspect(*arguments):
    command = [sys.executable, "-m", "voicecase", "inspect", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_json_has_the_promised_names(shared):
    path = shared / "intake/telephone-upsampled.flac"
    facts = json.loads(inspect(path, "--json").stdout)
    assert (facts["duration_s"], facts["sample_rate_hz"], facts["channels"]) == (6, 44100, 1)
    assert (facts["codec"], facts["warnings"]) == ("FLAC", [])
    assert facts["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert facts["bandwidth_hz"] == pytest.approx(4000, abs=300)
    assert 3 < facts["net_speech_s"] < 6
    assert facts["snr_db"] > 20


def test_channels_that_differ_are_pointed_out(shared):
    path = shared / "intake/one-party-per-channel.wav"
    assert "choose one to compare" in inspect(path).stderr
    chosen = inspect(path, "--channel", 2)
    assert "2 (measured: 2)" in chosen.stdout
    assert not chosen.stderr


def test_a_bad_file_gets_one_plain_message(shared):
    result = inspect(shared / "intake/camera-no-audio.mp4", "--json")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "Error: camera-no-audio.mp4 has no audio stream.\n"
