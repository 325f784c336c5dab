import io
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.errors import Refusal
from voicecase.formats import folders
from voicecase.formats.folders import ServerFolder, open_zip, tidy_path


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def unzipped(folder, data):
    (folder / "a.zip").write_bytes(data)
    contents = {}
    with (folder / "a.zip").open("rb") as content, open_zip(content) as archive:
        for path in archive.sizes():
            with archive.open(path) as file:
                contents[path] = file.read()
    return contents


def test_a_zip_gives_its_files_without_clutter_or_ways_out(tmp_path):
    files = {
        "a\\b.wav": b"1",
        "../../c.wav": b"2",
        "__MACOSX/._b": b"",
        ".DS_Store": b"",
        "d/": b"",
    }
    assert unzipped(tmp_path, zipped(files)) == {"a/b.wav": b"1", "c.wav": b"2"}


@given(st.text("./\\a:"))
def test_a_tidy_path_stays_inside(name):
    path = tidy_path(name)
    assert path is None or not {"", ".", ".."} & set(path.split("/"))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("_FREE_EXPANSION_BYTES", 0, "50 times its size"),
        ("MAX_FILES", 2, "more than 2 files"),
        ("_MAX_INDEX_BYTES", 100, "lists more than"),
    ],
)
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, cause):
    monkeypatch.setattr(folders, limit, value)
    with pytest.raises(Refusal, match=cause):
        unzipped(tmp_path, zipped({name: bytes(100_000) for name in "abc"}))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"a": b"1"}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"a": b"1"})[:-10], "not all of one"),
        (zipped({"a": b"sound"}, zipfile.ZIP_STORED).replace(b"sound", b"found"), "a is damaged"),
        (zipped({"a/b": b"", "a\\b": b""}), "two files named"),
        (zipped({}), "no files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_explained(tmp_path, data, cause):
    with pytest.raises(Refusal, match=cause):
        unzipped(tmp_path, data)


def test_a_changed_byte_in_a_zip_never_gives_other_content(tmp_path):
    data = zipped({"a.wav": b"sound" * 20})
    for place in range(len(data)):
        for value in (0x01, 0xFF):
            try:
                contents = unzipped(tmp_path, data[:place] + bytes([value]) + data[place + 1 :])
            except Refusal:
                continue
            assert list(contents.values()) == [b"sound" * 20]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root/corpus").mkdir(parents=True)
    (tmp_path / "outside.wav").write_bytes(b"private")
    (tmp_path / "root/shared.wav").write_bytes(b"12")
    (tmp_path / "root/corpus/a.wav").write_bytes(b"1")
    (tmp_path / "root/corpus/in.wav").symlink_to("../shared.wav")
    (tmp_path / "root/corpus/out.wav").symlink_to(tmp_path / "outside.wav")
    (tmp_path / "root/corpus/up").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "root/corpus/pipe.wav")
    return tmp_path / "root"


def test_a_server_folder_holds_only_files_under_its_root(root):
    folder = ServerFolder(root, "corpus")
    assert folder.sizes() == {"a.wav": 1, "in.wav": 2}
    for path in ("out.wav", "../../outside.wav", "up/outside.wav", "pipe.wav"):
        with pytest.raises(Refusal), folder.open(path):
            pass


@pytest.mark.parametrize("folder", ["..", "corpus/up", "{}", "corpus/a.wav", "none", "a\0"])
def test_no_folder_outside_the_root_can_be_chosen(root, folder):
    with pytest.raises(Refusal, match="There is no folder"):
        ServerFolder(root, folder.format(root.parent))
