"""schemathesis calls every operation with generated input, and none may be a server error."""

import os
from contextlib import suppress

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from tests.support.analyses import case_recordings, ready_case
from tests.support.lab import ok
from tests.support.populations import import_population, speech_manifest
from tests.support.reports import CaseReport
from voicecase.app.http.dependencies import _transaction
from voicecase.app.http.main import create_api

pytestmark = pytest.mark.slow

DESCRIPTION = create_api().openapi()
SCHEMA = schemathesis.openapi.from_dict(DESCRIPTION)
OPERATIONS = {
    definition["operationId"]: (path, method)
    for path, methods in DESCRIPTION["paths"].items()
    for method, definition in methods.items()
}
EXAMPLES = int(os.environ.get("VOICECASE_TEST_EXAMPLES", "4"))


class Undo(Exception):
    pass


@pytest.fixture(scope="module")
def scene(new_lab, shared, tmp_path_factory):
    """A client with every role and a validated case. What it then writes is always undone."""
    lab, folder = new_lab(), tmp_path_factory.mktemp("speech")
    client = lab.client("practitioner", "admin", "reviewer")
    population_id = import_population(lab, speech_manifest(shared, folder, seconds=12))
    voices = case_recordings(shared, folder, seconds=12)
    case = ready_case(lab, client, population_id, voices["call"], voices["interview"])
    analysis = ok(client.get(case.validate()))
    chain = {"name": "Level", "steps": [{"kind": "level"}]}
    recordings = ok(client.post(f"/api/populations/{population_id}/search", json={}))
    ids = {
        "case_id": case.id,
        "exhibit_id": case.plan["known"][0],
        "analysis_id": analysis["id"],
        "job_id": analysis["job_id"],
        "report_id": CaseReport(client, case.id).start().now["id"],
        "population_id": population_id,
        "recording_id": recordings["items"][0]["id"],
        "condition_id": ok(client.post("/api/conditions", json=chain))["id"],
        "user_id": lab.client("reviewer").user_id,
    }

    def undone():
        with suppress(Undo), lab.site.transaction() as db:
            yield db
            db.flush()
            raise Undo

    lab.app.dependency_overrides[_transaction] = undone
    return client, ids


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_request_is_a_server_error(scene, name):
    (client, ids), (path, method) = scene, OPERATIONS[name]
    operation = SCHEMA[path][method]

    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(operation.as_strategy())
    def call(case):
        """With real ids, so that the request gets past "no such thing"."""
        case.path_parameters = {
            key: ids.get(key, value) for key, value in case.path_parameters.items()
        }
        request = case.as_transport_kwargs(base_url=str(client.base_url))
        prepared = requests.Request(**request).prepare()
        kind = {"Content-Type": prepared.headers.get("Content-Type", "")}
        cookies = list(client.cookies.jar)
        answer = client.request(method, prepared.url, content=prepared.body, headers=kind)
        for cookie in cookies:  # which logging out drops
            client.cookies.jar.set_cookie(cookie)
        assert answer.status_code < 500, answer.text

    call()
