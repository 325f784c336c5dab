import hashlib
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tests.support.lab import ok
from voicecase.engine.errors import Refusal


def put(site, source):
    with site.transaction() as db:
        return site.files.put(db, source)


def discard(site, sha256):
    with site.transaction() as db:
        site.files.discard(db, [sha256])


def test_the_same_content_is_kept_once_under_its_hash(site, tmp_path):
    content = bytes(range(256)) * 9000
    (tmp_path / "file").write_bytes(content)
    [stored] = {put(site, each) for each in (content, io.BytesIO(content), tmp_path / "file")}
    assert (stored.sha256, stored.size_bytes) == (hashlib.sha256(content).hexdigest(), len(content))
    assert list(site.files.hashes()) == [stored.sha256]
    assert site.files.path(stored.sha256).read_bytes() == content


def test_a_write_that_is_cut_off_leaves_nothing(site):
    class CutOff(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise ConnectionResetError
            return super().read(size)

    with pytest.raises(ConnectionResetError):
        put(site, CutOff(b"half"))
    assert list(site.files.hashes()) == list(site.scratch_folder.iterdir()) == []


def test_damage_is_named_and_storing_the_file_again_mends_it(site):
    sha256 = put(site, b"original").sha256
    site.files.path(sha256).chmod(0o600)
    site.files.path(sha256).write_bytes(b"0riginal")
    with pytest.raises(Refusal, match="is damaged"):
        site.files.path(sha256)
    put(site, b"original")
    assert site.files.path(sha256).read_bytes() == b"original"


def test_a_file_goes_only_when_nothing_refers_to_it(site, admin):
    logo = io.BytesIO()
    Image.new("RGB", (9, 9)).save(logo, "PNG")
    ok(admin.post("/api/laboratory/logo", files={"file": ("logo.png", logo.getvalue())}))
    [referred] = site.files.hashes()
    loose = put(site, b"loose").sha256
    for sha256 in (referred, loose):
        discard(site, sha256)
    assert site.files.path(referred).exists()
    with pytest.raises(Refusal, match="is missing"):
        site.files.path(loose)


def test_a_file_whose_row_has_yet_to_commit_is_not_deleted(site):
    with site.transaction() as db:
        sha256 = site.files.put(db, b"arriving").sha256
        discard(site, sha256)
    assert site.files.path(sha256).exists()


def test_nothing_is_deleted_if_the_change_rolls_back(site):
    sha256 = put(site, b"kept").sha256
    with pytest.raises(ZeroDivisionError), site.transaction() as db:
        site.files.discard(db, [sha256])
        raise ZeroDivisionError
    assert site.files.path(sha256).exists()


def test_a_name_cannot_reach_outside_the_store(site):
    with pytest.raises(Refusal, match="SHA-256"):
        site.files.path("../voicecase.sqlite")


def test_a_new_file_goes_with_a_change_that_rolls_back(site):
    earlier = put(site, b"earlier").sha256
    with pytest.raises(ZeroDivisionError), site.transaction() as db:
        site.files.put(db, b"earlier")
        site.files.put(db, b"refused")
        raise ZeroDivisionError
    assert list(site.files.hashes()) == [earlier]


def test_a_deletion_waits_for_a_backup_without_holding_up_its_author(site):
    sha256 = put(site, b"purged").sha256
    with site.files.deletions, ThreadPoolExecutor() as other:
        other.submit(discard, site, sha256).result(timeout=60)
        assert site.files.path(sha256).exists()
    site.files.finish_discards()
    assert list(site.files.hashes()) == list(site.scratch_folder.iterdir()) == []
