from dataclasses import replace
from uuid import UUID, uuid4

import numpy as np
import pytest

from tests.support.lab import ok
from tests.support.populations import import_population
from voicecase.app.populations import selections
from voicecase.app.populations.filters import Filter, Rule
from voicecase.engine.errors import Refusal
from voicecase.pipeline.cache import Cache

WOMEN = Filter(rules=[Rule(attribute="sex", values=["F"])])
OWNER = uuid4()


@pytest.fixture
def selection(site, population):
    with site.transaction() as db:
        key = UUID(population)
        chosen = [
            replace(r, side="known") for r in selections.select_recordings(db, site, key, WOMEN)
        ]
        words = selections.describe_selection(db, key, WOMEN)
        return selections.freeze(
            db, key, chosen, owner_kind="trial", owner_id=OWNER, label="test", description=words
        )


def read(site, selection):
    with site.transaction() as db:
        return selections.frozen(db, site, selection)


def withdraw(admin, population, speaker):
    return admin.post(f"/api/populations/{population}/withdrawals", json={"speaker": speaker})


def test_later_edits_never_alter_a_frozen_selection(site, admin, population, selection, search):
    before, found = read(site, selection), search(population)
    assert [(r.name, r.side) for r in before.recordings] == [(n, "known") for n in list(found)[:4]]
    assert all(recording.tokens for recording in before.recordings)
    assert before.description[-1] == "Only recordings whose sex is “F”."

    change = {"speaker": "z", "session": "9", "condition": "questioned", "attributes": {"sex": "M"}}
    ok(admin.patch(f"/api/population-recordings/{found['a1.wav']['id']}", json=change))
    for name in ("b1.wav", "c1.wav"):
        ok(admin.delete(f"/api/population-recordings/{found[name]['id']}"))
    ok(admin.put(f"/api/populations/{population}", json={"name": "Renamed"}))
    assert admin.delete(f"/api/populations/{population}").status_code == 409
    assert read(site, selection) == before
    assert "b1.wav" not in search(population)
    assert not site.files.location(found["c1.wav"]["sha256"]).exists()

    with site.transaction() as db:
        selections.release(db, "trial", OWNER)
    assert not site.files.location(found["b1.wav"]["sha256"]).exists()
    assert site.files.location(found["b2.wav"]["sha256"]).exists()


def test_damaged_audio_is_not_handed_out(site, selection):
    path = read(site, selection).recordings[0].path
    path.chmod(0o600)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(Refusal, match="damaged"):
        read(site, selection)


def test_withdrawal_erases_a_speaker_and_lists_what_used_them(
    site, admin, population, selection, search
):
    found, cache, stored = search(population), Cache(site.cache_folder), set(site.files.hashes())
    theirs, other = found["a1.wav"], found["b1.wav"]
    shelves = [
        cache.of_recording(theirs["sha256"]),
        cache.of_recordings([theirs["sha256"], other["sha256"]]),
        cache.of_recording(other["sha256"]),
    ]
    for shelf in shelves:
        shelf.put("key", {"x": np.ones(2)})
    audio = f"/api/population-recordings/{theirs['id']}/audio"
    assert admin.get(audio).is_success
    ok(admin.delete(f"/api/population-recordings/{found['a2.wav']['id']}"))

    result = ok(withdraw(admin, population, "a"))

    assert (result["recordings"], result["files_kept"]) == (2, 0)
    assert [use["title"] for use in result["uses"]] == ["Trial"]
    assert ok(admin.get(f"/api/populations/{population}/withdrawals"))["items"] == [result]
    assert len(stored - set(site.files.hashes())) == 4, "two recordings and their tokens"
    assert not list(site.folder.rglob(f"*{theirs['sha256']}*"))
    assert [shelf.has("key") for shelf in shelves] == [False, False, True]
    assert admin.get(audio).status_code == withdraw(admin, population, "a").status_code == 404
    assert {each["speaker"] for each in search(population).values()} == {"b", "c"}
    renamed = admin.patch(f"/api/population-recordings/{other['id']}", json={"speaker": "A"})
    assert "was withdrawn" in renamed.json()["detail"]
    with pytest.raises(Refusal, match="has been withdrawn"):
        read(site, selection)
    with site.transaction() as db:
        assert selections.withdrawn_count(db, "trial", OWNER) == 1
    assert ok(withdraw(admin, population, "c"))["uses"] == []


def test_a_speaker_withdrawn_while_a_selection_is_made_is_not_frozen(site, admin, population):
    with site.transaction() as db:
        chosen = selections.select_recordings(db, site, UUID(population), WOMEN)
    ok(withdraw(admin, population, "a"))
    with pytest.raises(Refusal, match="changed just now"), site.transaction() as db:
        selections.freeze(
            db, UUID(population), chosen, owner_kind="trial", owner_id=OWNER, label="test"
        )


def test_a_file_that_something_else_refers_to_outlives_a_withdrawal(
    lab, admin, population, corpus, search
):
    other = import_population(lab, corpus / "manifest.csv", name="Other")
    result = ok(withdraw(admin, population, "a"))
    assert (result["files_kept"], result["other_populations"]) == (2, ["Other"])
    kept = search(other)["a1.wav"]
    assert admin.get(f"/api/population-recordings/{kept['id']}/audio").is_success
    assert ok(withdraw(admin, other, "a"))["other_populations"] == []
    assert not lab.site.files.location(kept["sha256"]).exists()
