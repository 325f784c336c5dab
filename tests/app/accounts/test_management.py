import pytest
from typer.testing import CliRunner

from tests.support.lab import PASSWORD, ok
from voicecase.cli.main import app

ACCOUNT = {"username": "Łucja", "name": "王 <b>", "password": PASSWORD, "roles": ["reviewer"]}


def change(admin, client, **fields):
    body = {"name": "Name", "roles": ["practitioner"], "active": True} | fields
    return admin.put(f"/api/users/{client.user_id}", json=body)


def test_a_new_account_can_do_nothing_until_its_password_is_replaced(admin, anonymous):
    assert ok(admin.post("/api/users", json=ACCOUNT))["name"] == "王 <b>"
    ok(anonymous.post("/api/login", json={"username": "ŁUCJA", "password": PASSWORD}))
    assert anonymous.get("/api/jobs").status_code == 403
    same = {"current_password": PASSWORD, "password": PASSWORD}
    assert anonymous.put("/api/me/password", json=same).status_code == 422
    ok(anonymous.put("/api/me/password", json=same | {"password": "a password of my own"}))
    ok(anonymous.get("/api/jobs"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"username": "ADMIN"}, "is taken"),
        ({"username": "two words"}, "no spaces"),
        ({"roles": []}, "at least one role"),
        ({"roles": ["judge"]}, "Roles"),
        ({"name": " "}, "Name"),
    ],
)
def test_a_bad_account_is_refused_with_its_cause(admin, fields, cause):
    assert cause in admin.post("/api/users", json=ACCOUNT | fields).json()["detail"]
    assert ok(admin.get("/api/users"))["total"] == 1


def test_disabling_and_changing_roles_take_effect_at_once(admin, practitioner, anonymous):
    ok(change(admin, practitioner, roles=["admin"]))
    ok(practitioner.get("/api/users"))
    ok(change(admin, practitioner, active=False))
    assert practitioner.get("/api/me").status_code == 401
    login = {"username": "practitioner", "password": PASSWORD}
    assert anonymous.post("/api/login", json=login).status_code == 401
    assert ok(admin.get("/api/people", params={"role": "practitioner"})) == []
    ok(change(admin, practitioner, active=True))
    assert practitioner.get("/api/me").status_code == 401


def test_an_admin_always_remains(admin):
    assert change(admin, admin, roles=["reviewer"]).status_code == 409
    assert change(admin, admin, roles=["admin"], active=False).status_code == 409


def test_a_reset_ends_logins_and_sets_a_temporary_password(admin, practitioner):
    new = {"password": "told on the telephone"}
    assert practitioner.put(f"/api/users/{admin.user_id}/password", json=new).status_code == 403
    ok(admin.put(f"/api/users/{practitioner.user_id}/password", json=new))
    assert practitioner.get("/api/me").status_code == 401
    user = ok(practitioner.post("/api/login", json={"username": "practitioner", **new}))
    assert user["must_change_password"]


def test_the_command_line_lets_a_locked_out_admin_back_in(lab, admin):
    printed = CliRunner().invoke(app, ["recover", "Admin"], env=lab.site.settings.environment())
    login = {"username": "admin", "password": printed.stdout.split()[-1]}
    assert ok(admin.post("/api/login", json=login))["must_change_password"]
