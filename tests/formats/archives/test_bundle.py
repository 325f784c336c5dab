import hashlib
import io
import json
import zipfile

import pytest

from voicecase.engine.errors import Refusal
from voicecase.formats.archives import bundle
from voicecase.formats.archives.bundle import unpack_bundle, write_bundle
from voicecase.formats.archives.signing import new_key

FILES = {"case.json": b'{"a": 1}' * 9, "exhibits/1/王 Żółć.wav": bytes(range(60))}


def packed(files=FILES):
    file = io.BytesIO()
    write_bundle(file, files, new_key())
    return file.getvalue()


def repacked(changes, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(io.BytesIO(packed())) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)
    return file.getvalue()


def unpacked(content, folder):
    paths = unpack_bundle(io.BytesIO(content), folder).files
    return {name: path.read_bytes() for name, path in paths.items()}


def test_files_come_back_even_after_unzipping_and_zipping_again(tmp_path):
    assert unpacked(packed(), tmp_path) == FILES
    assert unpacked(repacked({"exhibits/": b""}), tmp_path) == FILES


@pytest.mark.parametrize("flip", [0x01, 0x80])
def test_no_changed_byte_gives_changed_content(tmp_path, flip):
    original, source, refused = packed(), tmp_path / "case.zip", 0
    for place in range(len(original)):
        changed = bytearray(original)
        changed[place] ^= flip
        source.write_bytes(changed)
        try:
            paths = unpack_bundle(source, tmp_path).files
        except Refusal:
            refused += 1
        else:
            assert {name: path.read_bytes() for name, path in paths.items()} == FILES
    assert refused > len(original) / 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"case.json": b"{}"}, "'case.json' does not have the hash"),
        ({"case.json": None}, "'case.json' is missing"),
        ({"extra.txt": b""}, "'extra.txt' was added"),
        ({"bundle.json": None}, "not a case bundle"),
        ({"bundle.json": b"[" * 100_000}, "cannot be read"),
        ({"bundle.json": b'{"format": "voicecase bundle", "version": 9}'}, "format version 9"),
    ],
)
def test_a_repacked_bundle_names_what_changed(tmp_path, changes, cause):
    with pytest.raises(Refusal, match=cause):
        unpacked(repacked(changes), tmp_path)


def test_names_cannot_reach_outside_the_folder(tmp_path):
    folder = tmp_path / "inside"
    folder.mkdir()
    unpacked(packed({"../outside": b"a", str(tmp_path / "absolute"): b"a"}), folder)
    assert list(tmp_path.rglob("*")) == [folder, folder / hashlib.sha256(b"a").hexdigest()]

    index = {"format": "voicecase bundle", "version": 1, "files": dict.fromkeys(FILES, "../x")}
    with pytest.raises(Refusal, match="cannot be read"):
        unpacked(repacked({"bundle.json": json.dumps(index)}), folder)


def test_expansion_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "EXPANSION_ALLOWANCE_BYTES", 2**20)
    with pytest.raises(Refusal, match="would unpack to 8 MB"):
        unpacked(packed({"zeros.csv": bytes(8 * 2**20)}), tmp_path)
    with pytest.raises(Refusal, match="not packed as it was"):
        unpacked(repacked({}, zipfile.ZIP_BZIP2), tmp_path)
    assert not list(tmp_path.iterdir())


def test_too_many_files_are_refused(tmp_path):
    with pytest.raises(Refusal, match="more than 10,000 files"):
        unpacked(packed({str(n): b"" for n in range(bundle.MAX_FILES)}), tmp_path)


def test_a_file_cannot_be_changed_together_with_its_hash(tmp_path):
    with zipfile.ZipFile(io.BytesIO(packed(FILES | {"case.json": b"{}"}))) as other:
        swapped = {name: other.read(name) for name in ("case.json", "bundle.json")}
    with pytest.raises(Refusal, match="signature is not that of its contents"):
        unpacked(repacked(swapped), tmp_path)
    with pytest.raises(Refusal, match="signature is missing"):
        unpacked(repacked(swapped | {"signature.json": None}), tmp_path)
