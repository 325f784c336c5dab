"""One laboratory for all these tests, so that the population is measured only once."""

import pytest

from tests.support.analyses import ready_case
from tests.support.populations import import_population
from tests.support.voices import synthetic_population, synthetic_recordings


@pytest.fixture(scope="session")
def manifest(tmp_path_factory):
    return synthetic_population(tmp_path_factory.mktemp("population"))


@pytest.fixture(scope="session")
def voices(tmp_path_factory):
    return synthetic_recordings(tmp_path_factory.mktemp("exhibits"))


@pytest.fixture(scope="session")
def stocked(new_lab, manifest):
    lab = new_lab()
    return lab, import_population(lab, manifest)


@pytest.fixture
def lab(stocked):
    yield stocked[0]
    stocked[0].run_jobs()


@pytest.fixture(scope="session")
def new_case(stocked, voices):
    lab, population_id = stocked

    def make(questioned=voices["call"], known=voices["interview"], username=None, **details):
        client = lab.client("practitioner", username=username)
        return ready_case(lab, client, population_id, questioned, known, **details)

    return make


@pytest.fixture
def case(lab, new_case):
    return new_case()


@pytest.fixture(scope="session")
def compared(new_case, voices):
    case = new_case()
    case.plan["questioned"].append(case.add(voices["stranger"], "questioned"))
    url = case.validate()
    return case, url, case.accept(url)


@pytest.fixture
def finished(compared):
    """A case that nothing changes, its analysis's address, and the analysis after comparison."""
    case = compared[0]
    case.client = case.lab.client("practitioner")  # a user's newer logins end the oldest
    return compared
