"""Nobody can hide an analysis, and a purge leaves nothing of a case but its trail."""

import hashlib
from itertools import count

import pytest
import soundfile
from sqlalchemy import select

from tests.support.analyses import ready_case
from tests.support.lab import ok
from tests.support.populations import import_population
from voicecase.app.core.tables import Base

pytestmark = pytest.mark.slow

_trims = count(1)


@pytest.fixture
def own_voices(voices, tmp_path):
    """Exhibits that no other test's case holds."""
    trim, paths = next(_trims), {}
    for side, name in (("questioned", "call"), ("known", "interview")):
        samples, rate_hz = soundfile.read(voices[name])
        paths[side] = tmp_path / f"{name}.wav"
        soundfile.write(paths[side], samples[:-trim], rate_hz)
    return paths


def purge(case, reference):
    ok(case.client.post(f"{case.url}/close"))
    ok(case.client.post(f"{case.url}/purge", json={"reference": reference}))


def test_analyses_in_other_cases_are_counted_even_after_a_purge(lab, new_case, own_voices, voices):
    theirs = new_case(**own_voices, username="rival", reference="SECRET-1", title="Secret")
    for _ in range(2):
        job_id = ok(theirs.client.get(theirs.start()))["job_id"]
        ok(theirs.client.post(f"/api/jobs/{job_id}/cancel"))
    mine = new_case(**own_voices)
    unrelated = {
        "questioned": [mine.add(voices["stranger"], "questioned")],
        "known": [mine.add(voices["second-call"], "known")],
    }
    first, _, third = mine.start(), mine.start(**unrelated), mine.start(known=unrelated["known"])
    for url in (first, third):
        assert "SECRET" not in mine.client.get(url).text
    related = ok(mine.client.get(first))["related"]
    assert [each["number"] for each in related["in_this_case"]] == [1, 3]
    assert related["in_other_cases"] == 2
    purge(theirs, "SECRET-1")
    assert ok(mine.client.get(first))["related"]["in_other_cases"] == 2
    for job in ok(mine.client.get("/api/jobs"))["items"]:
        if job["can_cancel"]:
            ok(mine.client.post(f"/api/jobs/{job['id']}/cancel"))


def test_a_purge_leaves_only_the_audit_trail(lab, new_case, own_voices, finished):
    own_voices["known"] = own_voices["known"].rename(own_voices["known"].with_stem("zanzibar"))
    case = new_case(**own_voices, reference="Zanzibar", title="Zanzibar", known_speaker="Zanzibar")
    url = case.validate()
    case.accept(url)
    purge(case, "Zanzibar")

    assert case.client.get(url).status_code == 404
    history = [each["action"] for each in ok(case.client.get(f"{case.url}/history"))["items"]]
    assert {"case.purged", "comparison.finished", "exhibit.uploaded"} <= set(history)
    hashes = [hashlib.sha256(path.read_bytes()).hexdigest() for path in own_voices.values()]
    with lab.site.transaction() as db:
        for table in Base.metadata.sorted_tables:
            rows = str(db.execute(select(table)).all())
            assert "zanzibar" not in rows.lower(), table.name
            keeps_hashes = table.name in ("audit_events", "audio_links")
            assert keeps_hashes or not any(h in rows for h in hashes), table.name
    paths = "\n".join(map(str, lab.site.folder.rglob("*")))
    assert not any(sha256 in paths for sha256 in hashes)

    other, other_url, _ = finished
    assert other.client.get(f"{other_url}/trials.csv").status_code == 200


def test_a_withdrawal_lists_the_analysis_and_bars_its_acceptance(new_lab, manifest, voices):
    lab = new_lab()  # since no population of this one takes that audio afterwards
    population_id, admin = import_population(lab, manifest), lab.client("admin")
    client = lab.client("practitioner")
    case = ready_case(lab, client, population_id, voices["call"], voices["interview"])
    url = case.validate()
    speaker = manifest.read_text("utf-8-sig").splitlines()[1].split(",")[1]
    answer = admin.post(f"/api/populations/{population_id}/withdrawals", json={"speaker": speaker})
    assert [use["title"] for use in ok(answer)["uses"]] == ["Analysis 1 of a case"]
    assert ok(case.client.get(url))["withdrawn_speakers"] == 1
    refusal = case.client.post(f"{url}/acceptance", json={"reason": "Go on."}).json()["detail"]
    assert "withdrawn" in refusal
