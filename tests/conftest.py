import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real speech and reference data."""
    default = Path(__file__).parents[2] / "shared"
    folder = Path(os.environ.get("VOICECASE_TEST_DATA", default)).resolve()
    if not (folder / "speech").is_dir():
        pytest.skip("needs the test data: set VOICECASE_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def corpus(shared, tmp_path_factory):
    from tests.support.corpus import real_corpus

    return real_corpus(shared, tmp_path_factory.getbasetemp())


SLOW_FIXTURES = {"new_live", "chromium", "corpus", "postgres"}


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
