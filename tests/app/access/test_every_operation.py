"""Every operation, called by every role, by strangers to the case, and by nobody."""

from uuid import UUID, uuid4

import pytest
from fastapi import Request
from sqlalchemy import select

from tests.app.access.expectations import ALLOWED, ALLOWED_WITHIN_A_CASE, CALLERS, CASE_READERS
from tests.app.access.scene import REFERENCE, Scene
from tests.support.reports import stocked_lab
from voicecase.app.cases.tables import Case
from voicecase.app.http.dependencies import _transaction
from voicecase.app.jobs.tables import UNFINISHED, Job
from voicecase.app.reviews.independence import contributors

pytestmark = pytest.mark.slow

DENIED = (401, 403, 404)
READS_WITHOUT_AN_ANSWER = {
    "list_import_folders",  # no server folder is configured
    "check_readiness",  # no worker runs
}


@pytest.fixture(scope="module")
def scene(new_lab, tmp_path_factory):
    """Only reads are committed, so the scene stays the same for all callers and no job starts."""
    stock = stocked_lab(new_lab, tmp_path_factory.getbasetemp())
    scene = Scene(stock, tmp_path_factory.mktemp("voices"))
    site = scene.lab.site

    def undone(request: Request):
        with site.transaction() as db:
            yield db
            if request.method != "GET":
                db.rollback()
                db.info.pop("audit", None)
                db.info["after_commit"].clear()

    scene.lab.app.dependency_overrides[_transaction] = undone
    yield scene
    scene.lab.app.dependency_overrides.clear()
    with site.transaction() as db:
        assert not db.scalars(select(Job.kind).where(Job.state.in_(UNFINISHED))).all()


@pytest.fixture(scope="module")
def operations(scene):
    return {
        definition["operationId"]: (method.upper(), path, definition)
        for path, methods in scene.lab.app.openapi()["paths"].items()
        for method, definition in methods.items()
    }


def check(scene, operation, allowed, **changes):
    method, path, definition = operation
    cookies = {caller: list(client.cookies.jar) for caller, client in scene.clients.items()}
    answers = {caller: scene.request(caller, operation, **changes) for caller in CALLERS}
    for caller, kept in cookies.items():  # logging out drops them
        for cookie in kept:
            scene.clients[caller].cookies.jar.set_cookie(cookie)
    statuses = {caller: answer.status_code for caller, answer in answers.items()}
    assert {caller for caller, status in statuses.items() if status not in DENIED} == allowed
    if allowed and "nobody" not in allowed:
        assert statuses["nobody"] == 401
    if definition["operationId"] not in READS_WITHOUT_AN_ANSWER:
        assert all(statuses[each] < (300 if method == "GET" else 500) for each in allowed), statuses
    for stranger in CALLERS.keys() - CASE_READERS:
        assert REFERENCE.encode() not in answers[stranger].content
        if "{case_id}" in path or "case_id" in changes:
            absent = scene.request(stranger, operation, **changes | {"case_id": uuid4()})
            assert (absent.status_code, absent.text) == (statuses[stranger], answers[stranger].text)


def test_the_table_knows_every_operation(operations):
    assert ALLOWED.keys() == operations.keys()
    assert ALLOWED_WITHIN_A_CASE.keys() == {
        name
        for name, (_, _, definition) in operations.items()
        for parameter in definition.get("parameters", [])
        if (parameter["name"], parameter["in"]) == ("case_id", "query")
    }


@pytest.mark.parametrize("name", ALLOWED)
def test_who_may_call(scene, operations, name):
    check(scene, operations[name], ALLOWED[name])


@pytest.mark.parametrize("name", ALLOWED_WITHIN_A_CASE)
def test_who_may_call_within_a_case(scene, operations, name):
    within = scene.within_the_case | {"case_id": scene.values["case_id"]}
    check(scene, operations[name], ALLOWED_WITHIN_A_CASE[name], **within)


def test_a_case_of_ones_own_is_no_way_into_another(scene, operations):
    scene.lab.app.dependency_overrides, undoing = {}, scene.lab.app.dependency_overrides
    details = {"reference": "Mine", "title": "Mine", "relevant_population": "adults"}
    own = scene.clients["everything"].post("/api/cases", json=details).json()["id"]
    scene.lab.app.dependency_overrides = undoing
    parts = ("{exhibit_id}", "{analysis_id}", "{report_id}", "{sound_id}", "{condition_id}")
    parts += ("{speaker_id}",)
    for name, operation in operations.items():
        if any(part in operation[1] for part in parts):
            answer = scene.request("everything", operation, case_id=own, **scene.within_the_case)
            assert answer.status_code in DENIED, name


def test_reading_all_of_a_case_is_no_work_on_it(scene, operations):
    for name, callers in ALLOWED.items():
        if callers == CASE_READERS:
            assert scene.request("colleague", operations[name]).is_success
    with scene.lab.site.transaction() as db:
        workers = contributors(db, db.get(Case, UUID(scene.values["case_id"])))
    assert workers == {UUID(scene.clients["owner"].user_id)}
