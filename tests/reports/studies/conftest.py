import pytest

from tests.support.studies import examples_in


@pytest.fixture
def examples(tmp_path_factory):
    return examples_in(tmp_path_factory.getbasetemp())
