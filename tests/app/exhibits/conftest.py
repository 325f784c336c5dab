import pytest

from tests.support.exhibits import new_case, read_exhibit


@pytest.fixture
def case_id(practitioner):
    return new_case(practitioner)


@pytest.fixture
def call(lab, practitioner, case_id, shared):
    """The address of a six-second exhibit with a different person on each channel."""
    path = shared / "intake/one-party-per-channel.wav"
    return read_exhibit(lab, practitioner, case_id, path)
