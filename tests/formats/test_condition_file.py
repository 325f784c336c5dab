import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.conditions.chain import CodecStep, NoiseStep, Sound
from voicecase.engine.errors import Refusal
from voicecase.formats.condition_file import read_condition


def test_files_are_found_beside_the_toml_and_named_by_hash(tmp_path):
    (tmp_path / "hałas.wav").write_bytes(b"noise")
    path = tmp_path / "café.toml"
    text = '[[steps]]\nkind = "codec"\ncodec = "gsm"\n'
    text += '[[steps]]\nkind = "noise"\nsnr_db = 12\nfiles = "hałas.wav"\n'
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    condition, assets = read_condition(path)
    sound = Sound(sha256=hashlib.sha256(b"noise").hexdigest(), name="hałas.wav")
    assert condition.name == "café"
    assert condition.steps == (CodecStep(codec="gsm"), NoiseStep(snr_db=12, files=[sound]))
    assert assets == {sound.sha256: tmp_path / "hałas.wav"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("steps = [", "not TOML"),
        ("name = 'empty'", r"\[\[steps\]\]"),
        ("[[steps]]\nsnr_db = 3", "step 1 does not say what it is"),
        ("[[steps]]\nkind = 'level'\n[[steps]]\nkind = 'echo'", "step 2.*'room'"),
        ("[[steps]]\nkind = 'level'\nlevel = -20", r"step 1: level\.level"),
        ("[[steps]]\nkind = 'level'\nlevel_dbfs = nan", "finite"),
        ("[[steps]]\nkind = 'codec'\ncodec = 'g729'", "'amr-nb'"),
        ("[[steps]]\nkind = 'noise'\nsnr_db = 3", "either files or a source"),
        ("[[steps]]\nkind = 'noise'\nsnr_db = 3\nfiles = ['gone.wav']", "no file .*gone.wav"),
        ("[[steps]]\nkind = 'response'\nfiles = [3]", "paths"),
        ("[[steps]]\nkind = 'bandpass'\nlow_hz = 900\nhigh_hz = 300", "lower edge must be below"),
        ("title = 'x'\n[[steps]]\nkind = 'level'", "title"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "chain.toml").write_text(text)
    with pytest.raises(Refusal, match=cause):
        read_condition(tmp_path / "chain.toml")


@given(st.binary(max_size=60))
def test_stray_bytes_only_ever_get_a_refusal(tmp_path_factory, junk):
    path = tmp_path_factory.getbasetemp() / "junk.toml"
    path.write_bytes(b"[[steps]]\nkind = 'noise'\n" + junk)
    with pytest.raises(Refusal):
        read_condition(path)
