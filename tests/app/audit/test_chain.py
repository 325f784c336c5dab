from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from tests.support.lab import ok
from voicecase.app.audit import service as audit
from voicecase.app.audit.chain import check_chain
from voicecase.app.http.paging import Window


def record(site, count=1, **fields):
    with site.transaction() as db:
        for _ in range(count):
            audit.record(db, None, "thing.was_done", **fields)


def check(site):
    with site.transaction() as db:
        return check_chain(db)


def test_writers_at_once_make_one_unbroken_chain(site):
    details = {"ratio": 0.1, "id": uuid4(), "words": ("żółć", None)}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: record(site, 2, **details), range(40)))
    assert (check(site).events, check(site).fault) == (80, None)


def test_an_event_goes_with_its_transaction(site):
    with pytest.raises(ZeroDivisionError), site.transaction() as db:
        audit.record(db, None, "thing.was_done")
        raise ZeroDivisionError
    assert check(site).events == 0


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE audit_events SET actor_name = 'Other' WHERE number = 2", "2 was changed"),
        ("DELETE FROM audit_events WHERE number = 2", "2 is missing"),
        ("DELETE FROM audit_events WHERE number = 3", "3 is missing"),
    ],
)
def test_tampering_is_refused_and_if_forced_is_found(site, statement, fault):
    record(site, 3)
    with pytest.raises(DBAPIError, match="append-only"), site.transaction() as db:
        db.execute(text(statement))
    with site.transaction() as db:
        if site.engine.name == "sqlite":
            db.execute(text(f"DROP TRIGGER audit_events_no_{statement.split()[0].lower()}"))
        else:
            db.execute(text("DROP TRIGGER audit_events_no_change ON audit_events"))
        db.execute(text(statement))
    assert fault in check(site).fault


def test_a_case_sees_only_its_own_events(site):
    case = uuid4()
    record(site, 3, case_id=case)
    record(site, case_id=uuid4())
    with site.transaction() as db:
        page = audit.list_events(db, Window(limit=2), case_id=case)
        assert [event.number for event in audit.case_events(db, case)] == [1, 2, 3]
    assert (page.total, [event.number for event in page.items]) == (3, [3, 2])
    assert page.items[0].description == "Thing was done"


def test_search_ignores_letter_case_in_any_alphabet_and_takes_wildcards_literally(lab, admin):
    lab.log_in("reviewer", username="łucja")
    searches = ("łUCJA login", "%", "\0zz")
    totals = [ok(admin.get("/api/audit", params={"search": each}))["total"] for each in searches]
    assert totals == [1, 0, 0]
