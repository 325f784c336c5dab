"""A reviewer may not open populations, so nothing shows them a speaker's name."""

import pytest

from tests.support.exhibits import colleague
from tests.support.reports import AWKWARD, SECRET, compared_case, stocked_lab

pytestmark = pytest.mark.slow

LEFT_OUT = {"rules": [{"attribute": "speaker", "values": [f"{AWKWARD[0]}0"], "exclude": True}]}


@pytest.fixture(scope="module")
def stock(new_lab, tmp_path_factory):
    return stocked_lab(new_lab, tmp_path_factory.getbasetemp())


def test_an_analysis_is_under_pseudonyms(stock):
    case, analysis = compared_case(stock, "namer")
    reviewer, url = (
        colleague(stock[0], case.id, "reviewer"),
        f"{case.url}/analyses/{analysis['id']}",
    )
    assert SECRET in case.client.get(f"{url}/trials.csv").text
    for address in (url, f"{url}/report", f"{url}/trials.csv", case.start(filter=LEFT_OUT)):
        assert SECRET not in reviewer.get(address).raise_for_status().text
    stock[0].run_jobs()
