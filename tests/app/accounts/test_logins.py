from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from tests.support.lab import PASSWORD, ok
from voicecase.app.accounts.access import COOKIE
from voicecase.app.accounts.first_admin import invite_first_admin
from voicecase.app.accounts.tables import Credential, PasswordAttempt, User
from voicecase.app.core.tables import now

NEW_PASSWORD = "zażółć gęślą jaźń"


def log_in(client, username="practitioner", password=PASSWORD):
    return client.post("/api/login", json={"username": username, "password": password})


def script_of(lab, client):
    script = lab.client()
    token = ok(client.post("/api/me/tokens", json={"label": "Nightly"}))
    script.headers["Authorization"] = f"Bearer {token['token']}"
    return script, token


def test_the_first_admins_link_works_once_and_outlives_a_typing_mistake(lab, anonymous):
    with lab.site.transaction() as db:
        earlier, invitation = invite_first_admin(db), invite_first_admin(db)
    form = {"username": "Ada", "name": "Ada", "password": PASSWORD, "invitation": invitation}

    def create(**changes):
        return anonymous.post("/api/setup", json=form | changes)

    assert ok(anonymous.get("/api/site"))["needs_first_admin"]
    assert create(invitation=earlier).status_code == create(invitation="").status_code == 403
    assert "12 characters" in create(password="short").json()["detail"]
    assert ok(create(roles=["reviewer"]))["roles"] == ["admin", "reviewer"]
    assert ok(anonymous.get("/api/me"))["username"] == "ada"
    assert create(username="second").status_code == 403
    with lab.site.transaction() as db:
        assert invite_first_admin(db) is None


def test_logging_in_and_out(lab, practitioner, anonymous, admin):
    answer = log_in(anonymous, " Practitioner ")
    assert {"HttpOnly", "SameSite=strict"} <= set(answer.headers["set-cookie"].split("; "))
    secret = anonymous.cookies[COOKIE]
    with lab.site.transaction() as db:
        assert secret not in db.scalars(select(Credential.secret_hash)).all()
        assert db.scalar(select(User.password_hash)).startswith("$argon2id$")
    ok(anonymous.post("/api/logout"))
    assert anonymous.get("/api/me", headers={"Cookie": f"{COOKIE}={secret}"}).status_code == 401
    events = ok(admin.get("/api/audit"))["items"]
    assert [event["action"] for event in events[:2]] == ["login.ended", "login.succeeded"]


def test_the_cookie_is_secure_behind_https(new_lab):
    lab = new_lab(public_url="https://lab.example")
    lab.log_in("practitioner")
    assert "Secure" in log_in(lab.client()).headers["set-cookie"]


def test_a_wrong_password_and_an_unknown_name_look_alike(practitioner, anonymous, admin):
    wrong, unknown = log_in(anonymous, password="wrong"), log_in(anonymous, "my secret")
    assert (wrong.status_code, wrong.text) == (401, unknown.text)
    failures = admin.get("/api/audit", params={"search": "failed"})
    assert ok(failures)["total"] == 2
    assert "my secret" not in failures.text


def test_guessing_is_throttled_for_a_while_even_in_parallel(lab, practitioner, admin):
    clients = [lab.client() for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda each: log_in(each, password="no").status_code, clients))
    while (status := log_in(clients[0], password="no").status_code) == 401:
        statuses.append(status)
    assert statuses.count(401) == 5
    assert log_in(clients[0]).status_code == 429
    ok(log_in(clients[1], "admin"))
    with lab.site.transaction() as db:
        db.execute(update(PasswordAttempt).values(created_at=now() - timedelta(minutes=16)))
    ok(log_in(clients[0]))


def test_logins_and_tokens_expire(lab, practitioner):
    script, _ = script_of(lab, practitioner)
    with lab.site.transaction() as db:
        db.execute(update(Credential).values(expires_at=now() - timedelta(seconds=1)))
    assert practitioner.get("/api/me").status_code == script.get("/api/me").status_code == 401


def test_a_token_acts_as_its_owner_until_they_revoke_it(lab, practitioner, admin):
    script, token = script_of(lab, practitioner)
    assert ok(script.get("/api/me"))["username"] == "practitioner"
    assert script.get("/api/users").status_code == 403
    assert script.post("/api/me/tokens", json={"label": "Heir"}).status_code == 403
    assert token["token"] not in practitioner.get("/api/me/credentials").text
    assert admin.delete(f"/api/me/credentials/{token['id']}").status_code == 404
    ok(practitioner.delete(f"/api/me/credentials/{token['id']}"))
    assert script.get("/api/me").status_code == 401


def test_changing_a_password_needs_the_old_one_and_ends_other_logins(lab, practitioner):
    elsewhere, (script, _) = lab.client("practitioner"), script_of(lab, practitioner)
    change = {"current_password": "wrong", "password": NEW_PASSWORD}
    assert practitioner.put("/api/me/password", json=change).status_code == 422
    ok(practitioner.put("/api/me/password", json=change | {"current_password": PASSWORD}))
    ok(practitioner.get("/api/me"))
    assert elsewhere.get("/api/me").status_code == script.get("/api/me").status_code == 401
    assert log_in(elsewhere).status_code == 401
    ok(log_in(elsewhere, password=NEW_PASSWORD.replace("ó", "o\u0301")))


@pytest.mark.parametrize(
    "body",
    [
        '{"username": "a\\u0000", "password": ""}',
        '{"username": "a", "password": "\\ud800"}',
        "{",
        "[" * 5000,
    ],
    ids=range(4),
)
def test_a_malformed_login_gets_a_sentence(anonymous, body):
    answer = anonymous.post(
        "/api/login", content=body, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code in (400, 422)
    assert isinstance(answer.json()["detail"], str)
