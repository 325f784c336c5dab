import errno
from urllib.parse import unquote

import pytest

from tests.support.lab import ok
from voicecase.app.accounts import service
from voicecase.app.http.downloads import download

TOKEN = {"label": "Script"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": "http://127.0.0.1"}, 201),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_our_own_pages_can_change_anything(practitioner, headers, status):
    assert practitioner.post("/api/me/tokens", json=TOKEN, headers=headers).status_code == status


def test_only_our_own_host_names_are_answered(new_lab):
    client = new_lab(public_url="https://lab.example").client()
    hosts = ("lab.example", "localhost:8000", "[::1]:8000", "other.example", "[")
    statuses = [client.get("/api/health", headers={"Host": host}).status_code for host in hosts]
    assert statuses[:4] == [204, 204, 204, 400]
    assert statuses[4] < 500


def test_every_answer_has_the_content_policy_and_is_not_cached(anonymous):
    for path in ("/api/site", "/api/me", "/api/nothing"):
        headers = anonymous.get(path).headers
        assert "default-src 'self'" in headers["content-security-policy"]
        assert headers["cache-control"] == "no-store"


def test_a_pages_address_gets_the_interface_and_an_unknown_operation_does_not(anonymous):
    page = {"Accept": "text/html"}
    assert '<div id="root">' in anonymous.get("/cases/any/exhibits", headers=page).text
    assert anonymous.get("/api/nothing").status_code == 404
    assert anonymous.get("/%2e%2e/package.json").status_code == 404


def test_large_bodies_are_refused_whether_or_not_they_declare_a_size(new_lab):
    client = new_lab(max_upload_mb=1).client("practitioner")
    declared = client.post("/api/me/tokens", files={"file": bytes(2 << 20)})
    streamed = client.post("/api/me/tokens", content=iter([bytes(1 << 20)] * 17))
    assert (declared.status_code, streamed.status_code) == (413, 413)
    assert "1 MB" in declared.json()["detail"]
    assert "16 MB" in streamed.json()["detail"]


def test_nobody_can_send_much_without_logging_in(anonymous):
    assert anonymous.post("/api/login", content=bytes(1 << 17)).status_code == 401


def test_a_full_disk_is_named(admin, monkeypatch):
    ok(admin.get("/api/people"))

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(service, "people", full)
    answer = admin.get("/api/people")
    assert answer.status_code == 507
    assert "disk is full" in answer.json()["detail"]


def test_a_files_name_stays_text_in_its_header():
    name = '王"; x=\r\nSet-Cookie: a.wav'
    kind, _, encoded = download(b"", name).headers["content-disposition"].partition("''")
    assert (kind, unquote(encoded)) == ("attachment; filename*=UTF-8", name)
    assert not set(encoded) & set('";\r\n ')
