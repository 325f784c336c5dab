import numpy as np
import pytest
from typer.testing import CliRunner

from voicecase.cli.main import app
from voicecase.demo.voices import Voices
from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import read_audio, write_wav


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wav(tmp_path / "clean.wav", Voices().speak(1, 1, "", 8).waveform)
    write_wav(tmp_path / "silent.wav", Waveform(np.zeros(8000, np.float32), 8000))
    return lambda *words: CliRunner().invoke(app, ["simulate", *words], catch_exceptions=False)


def test_a_toml_chain_with_real_noise_and_a_real_room(simulate, shared, tmp_path):
    sounds = (shared / "speech" / "noise").as_posix()
    (tmp_path / "bar.toml").write_text(
        f"""
        [[steps]]
        kind = "response"
        files = ['{sounds}/room.flac']
        [[steps]]
        kind = "level"
        level_dbfs = -30
        [[steps]]
        kind = "noise"
        files = ['{sounds}/babble.flac']
        snr_db = 12
        """
    )
    result = simulate("clean.wav", "out.wav", "--condition", "bar.toml")
    quality = measure_quality(read_audio(tmp_path / "out.wav"))
    assert (quality.level_dbfs, quality.snr_db) == pytest.approx((-30, 12), abs=1)
    assert "3. Mixed with noise from “babble.flac”" in result.stdout
    assert result.stderr == ""


def test_the_seed_alone_changes_the_result(simulate, tmp_path):
    for name, seed in (("a", "0"), ("b", "0"), ("c", "1")):
        simulate("clean.wav", f"{name}.wav", "--condition", "Landline", "--seed", seed)
    a, b, c = ((tmp_path / f"{name}.wav").read_bytes() for name in "abc")
    assert a == b != c


@pytest.mark.parametrize(
    ("source", "target", "condition", "cause"),
    [
        ("clean.wav", "out.wav", "satellite", "landline, mobile, interview"),
        ("clean.wav", "clean.wav", "mobile", "one of the inputs"),
        ("clean.wav", "out.mp3", "mobile", "end its name with .wav"),
        ("silent.wav", "out.wav", "mobile", "silent.wav is silent"),
        ("clean.wav", "out.wav", "hush.toml", "silent.wav is silent in its first channel"),
    ],
)
def test_bad_input_writes_nothing(simulate, tmp_path, source, target, condition, cause):
    (tmp_path / "hush.toml").write_text("[[steps]]\nkind = 'response'\nfiles = ['silent.wav']")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(Refusal, match=cause):
        simulate(source, target, "--condition", condition)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
