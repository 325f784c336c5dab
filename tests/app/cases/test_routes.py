from uuid import UUID

import pytest

from tests.support.cases import DETAILS, open_case
from tests.support.lab import ok
from voicecase.app.accounts.tables import User
from voicecase.app.cases.access import admit_reviewer
from voicecase.app.cases.tables import Case
from voicecase.app.jobs.tables import Job


@pytest.fixture
def url(practitioner):
    return f"/api/cases/{open_case(practitioner)['id']}"


def send_to(lab, url, reviewer):
    with lab.site.transaction() as db:
        case = db.get(Case, UUID(url.rpartition("/")[2]))
        admit_reviewer(db, case, db.get(User, UUID(reviewer.user_id)))


def actions(client, url):
    return [each["action"] for each in ok(client.get(f"{url}/history"))["items"]][::-1]


def test_the_propositions_have_a_fixed_form(practitioner):
    terms = {"questioned_speaker": "the caller", "relevant_population": "men from Łódź."}
    case = open_case(practitioner, **terms)
    both = "The questioned speaker (the caller) and the known speaker (the suspect) are"
    assert case["propositions"]["same_speaker"] == f"{both} the same person."
    assert case["propositions"]["different_speakers"] == (
        f"{both} two different people from the relevant population: men from Łódź."
    )
    assert ok(practitioner.post("/api/propositions", json=terms)) == case["propositions"]
    own_wording = DETAILS | {"same_speaker": "The suspect is guilty."}
    assert practitioner.post("/api/cases", json=own_wording).status_code == 422


@pytest.mark.parametrize("text", ["  ", "x" * 501, "a\0b"])
def test_a_case_needs_a_relevant_population(practitioner, text):
    answer = practitioner.post("/api/cases", json=DETAILS | {"relevant_population": text})
    assert answer.status_code == 422
    assert "population" in answer.json()["detail"]


def test_the_declaration_is_the_first_step_and_names_who_made_it(practitioner):
    case = open_case(practitioner, suspect_not_in_population=False)
    assert case["declaration"] is None
    assert case["next_step"]["path"] == "propositions"
    case = ok(practitioner.put(f"/api/cases/{case['id']}", json=DETAILS))
    assert case["declaration"]["by"] == "Practitioner"
    assert case["next_step"]["title"] == "Upload the questioned recording"


def test_strangers_and_admins_learn_nothing_of_a_case(lab, url, admin, reviewer, anonymous):
    stranger = lab.client("practitioner", "reviewer", "admin", username="stranger")
    unknown = stranger.get(f"/api/cases/{UUID(int=1)}")
    for path in (url, f"{url}/history"):
        assert (stranger.get(path).status_code, stranger.get(path).text) == (404, unknown.text)
        assert reviewer.get(path).status_code == 404
        assert admin.get(path).status_code == 403
        assert anonymous.get(path).status_code == 401
    assert stranger.put(url, json=DETAILS).status_code == 404
    assert stranger.put(f"{url}/colleagues/{stranger.user_id}").status_code == 404
    assert ok(stranger.get("/api/cases"))["total"] == 0


def test_a_colleague_works_on_a_case_only_while_it_is_shared(lab, url, practitioner, admin):
    colleague = lab.client("practitioner", username="colleague")
    share = f"{url}/colleagues/{colleague.user_id}"
    ok(practitioner.put(share))
    ok(practitioner.put(share))
    assert ok(colleague.put(url, json=DETAILS | {"title": "New"}))["title"] == "New"
    assert [each["name"] for each in ok(colleague.get(url))["shared_with"]] == ["Colleague"]
    assert colleague.post(f"{url}/close").status_code == 403
    assert colleague.put(f"{url}/colleagues/{admin.user_id}").status_code == 403
    assert practitioner.put(f"{url}/colleagues/{admin.user_id}").status_code == 422
    ok(practitioner.delete(share))
    assert colleague.get(url).status_code == 404
    assert actions(practitioner, url)[2:] == ["case.shared", "case.changed", "case.unshared"]


def test_a_colleague_stands_in_for_an_owner_who_has_left(lab, url, practitioner):
    colleague = lab.client("practitioner", username="colleague")
    ok(practitioner.put(f"{url}/colleagues/{colleague.user_id}"))
    assert "Colleague" in ok(colleague.get(f"{url}/history"))["items"][0]["description"]
    with lab.site.transaction() as db:
        db.get(User, UUID(practitioner.user_id)).active = False
    ok(colleague.post(f"{url}/close"))
    assert lab.client("practitioner", username="stranger").post(f"{url}/reopen").status_code == 404


def test_a_reviewer_reads_and_cannot_change_even_with_both_roles(lab, url):
    both = lab.client("practitioner", "reviewer")
    send_to(lab, url, both)
    case = ok(both.get(url))
    assert (case["is_reviewer"], case["can_edit"]) == (True, False)
    assert both.put(url, json=DETAILS).status_code == 403


def test_losing_a_role_ends_the_access_that_it_gave(lab, url, practitioner):
    with lab.site.transaction() as db:
        db.get(User, UUID(practitioner.user_id)).roles = ["reviewer"]
    assert practitioner.get(url).status_code == 404


def test_a_closed_case_is_read_only_until_it_is_reopened(url, practitioner):
    ok(practitioner.post(f"{url}/close"))
    assert ok(practitioner.get(url))["can_edit"] is False
    assert "closed" in practitioner.put(url, json=DETAILS).json()["detail"]
    assert ok(practitioner.get("/api/cases"))["total"] == 0
    assert ok(practitioner.get("/api/cases?state=closed"))["total"] == 1
    ok(practitioner.post(f"{url}/reopen"))
    ok(practitioner.put(url, json=DETAILS))


def test_a_case_cannot_close_under_running_work(lab, url, practitioner):
    upload = {"data": {"side": "known"}, "files": {"file": ("a.wav", b"not audio")}}
    job_id = ok(practitioner.post(f"{url}/exhibits", **upload))["job_id"]
    assert "still running" in practitioner.post(f"{url}/close").json()["detail"]
    ok(practitioner.post(f"/api/jobs/{job_id}/cancel"))
    ok(practitioner.post(f"{url}/close"))
    assert practitioner.post(f"/api/jobs/{job_id}/retry").status_code == 403
    with lab.site.transaction() as db:
        assert db.get(Job, UUID(job_id)).state == "cancelled"


def test_a_purge_needs_a_closed_case_and_its_reference_and_is_final(url, practitioner):
    confirmation = {"reference": DETAILS["reference"]}
    assert "Close it" in practitioner.post(f"{url}/purge", json=confirmation).json()["detail"]
    ok(practitioner.post(f"{url}/close"))
    assert practitioner.post(f"{url}/purge", json={"reference": "2027"}).status_code == 422
    ok(practitioner.post(f"{url}/purge", json=confirmation))
    assert DETAILS["title"] not in practitioner.get(url).text
    assert practitioner.post(f"{url}/reopen").status_code == 422
    assert actions(practitioner, url)[-2:] == ["case.closed", "case.purged"]


def test_the_list_is_searched_without_regard_to_case_or_wildcards(practitioner):
    for title in ("ŻÓŁW 100%", "王伟", "Other"):
        open_case(practitioner, title=title)

    def found(search):
        page = ok(practitioner.get("/api/cases", params={"search": search}))
        return [each["title"] for each in page["items"]]

    assert found("") == ["Other", "王伟", "ŻÓŁW 100%"]
    assert found("żółw") == found("%") == ["ŻÓŁW 100%"]
