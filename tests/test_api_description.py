import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from voicecase.app.http.main import create_api

FRONTEND = Path(__file__).parents[1] / "frontend"
PUBLIC = {"read_site", "check_health", "check_readiness", "create_first_admin", "log_in"}


@pytest.fixture(scope="module")
def description():
    return create_api().openapi()


@pytest.fixture(scope="module")
def operations(description):
    return [each for path in description["paths"].values() for each in path.values()]


def test_the_interfaces_types_are_current(description):
    if not shutil.which("npm"):
        pytest.skip("needs Node")
    generated = subprocess.check_output(
        ["npm", "run", "--silent", "types"], input=json.dumps(description).encode(), cwd=FRONTEND
    )
    is_current = generated == (FRONTEND / "src/api/schema.d.ts").read_bytes()
    assert is_current, "run `make types`"


def test_operations_have_names_of_their_own(operations):
    names = Counter(each["operationId"] for each in operations)
    assert [name for name, count in names.items() if count > 1] == []


def test_every_other_operation_needs_a_login(operations):
    assert {each["operationId"] for each in operations if "security" not in each} == PUBLIC
