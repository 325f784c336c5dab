"""Imports, corrections and withdrawals that could mix people up, or keep what must go."""

import shutil
import sqlite3

import pytest
import soundfile
from sqlalchemy import update

from tests.support.channels import in_a_room
from tests.support.importer import Importer
from tests.support.lab import ok
from tests.support.populations import import_population
from voicecase.app.populations.imports import turns
from voicecase.app.populations.tables import RecordingFingerprint
from voicecase.pipeline.cache import Cache

HEADER = "file,speaker,session\n"


def statuses(importer):
    return [status for _, (status, _) in sorted(importer.rows().items())]


def withdraw(admin, population, speaker):
    return ok(admin.post(f"/api/populations/{population}/withdrawals", json={"speaker": speaker}))


def test_a_file_under_two_speakers_goes_to_neither(lab, corpus):
    importer = Importer(lab)
    importer.prepare(corpus, f"{HEADER}a1.wav,a,1\na1.wav,b,1\nc1.wav,c,1")
    assert statuses(importer) == ["problem", "problem", "ready"]


def test_a_row_takes_only_its_own_part_of_a_call(lab, shared, search):
    importer, folder = Importer(lab), shared / "markings"
    rows = "call.wav,a,1,,,,two-speakers.TextGrid\ncall-stereo.wav,b,1,1,,,channel-2.rttm\n"
    columns = "file,speaker,session,channel,start,stop,annotation\n"
    importer.prepare(folder, columns + rows)
    assert "several labels" in importer.rows()[2][1]
    assert "marks channel 2" in importer.rows()[3][1]
    for cells in ("9,21,", ",,control.rttm"):
        importer.prepare(folder, f"{columns}call.wav,a,1,,{cells}")
        assert statuses(importer) == ["ready" if cells[0] == "9" else "present"]
        importer.admit()
    importer.prepare(folder, f"{columns}call.wav,a,1,,0,9,")
    assert "with other marks" in importer.rows()[2][1]


def test_corrections_in_a_sheet_are_offered_and_applied(lab, corpus, population, search):
    importer = Importer(lab, population)
    sheet = (corpus / "manifest.csv").read_text().replace(",F,30,", ",M,,")
    assert importer.prepare(corpus, sheet)["changed"] == 2
    assert importer.rows()[4] == (
        "changed",
        'Changes b1.wav: sex from "F" to "M"; age from "30" to nothing.',
    )
    assert "apply those corrections" in importer.admit().text
    assert ok(importer.admit(corrections="apply"))["corrected"] == 2
    men = search(population, filter={"rules": [{"attribute": "sex", "values": ["M"]}]})
    assert sorted(men) == ["b1.wav", "b2.wav", "c1.wav", "c2.wav"]
    assert "age" not in men["b1.wav"]["attributes"]


def test_a_speaker_never_comes_to_have_two_sexes(lab, admin, corpus, population, search):
    importer = Importer(lab, population)
    importer.prepare(corpus, "file,speaker,session,sex\na1.wav,a,1,M")
    assert 'has the sex "F" and "M"' in importer.rows()[2][1]
    url = f"/api/population-recordings/{search(population)['a1.wav']['id']}"
    assert admin.patch(url, json={"attributes": {"sex": "M"}}).status_code == 422
    ok(admin.patch(url, json={"attributes": {"sex": "M"}, "whole_speaker": True}))


def test_two_speakers_are_merged_only_on_request(admin, population, search):
    url = f"/api/population-recordings/{search(population)['a1.wav']['id']}"
    change = {"speaker": "b", "whole_speaker": True}
    assert "one person of" in admin.patch(url, json=change).text
    assert search(population)["a2.wav"]["speaker"] == "a"
    ok(admin.patch(url, json=change | {"merge": True}))
    assert search(population)["a2.wav"]["speaker"] == "b"


def test_a_server_folder_is_read_again_once_it_is_mended(new_lab, corpus):
    importer = Importer(new_lab(import_roots=[corpus.parent]))
    sound = (corpus / "a1.wav").read_bytes()
    (corpus / "a1.wav").write_bytes(bytes(len(sound)))
    (corpus / "a2.wav").rename(corpus.parent / "a2.wav")
    ok(importer.post("server", json={"root": str(corpus.parent), "folder": corpus.name}))
    ok(importer.post("description", json={"manifest": "manifest.csv"}))
    assert importer.check()["problems"] == 2
    (corpus / "a1.wav").write_bytes(sound)
    (corpus / "late").mkdir()
    (corpus.parent / "a2.wav").rename(corpus / "late/a2.wav")
    (corpus / "manifest.csv").write_text(
        (corpus / "manifest.csv").read_text().replace(",c,", ",d,")
    )
    assert importer.check()["ready"] == 6
    assert "d" in {
        row["speaker"] for row in ok(importer.admin.get(f"{importer.url}/rows"))["items"]
    }


def test_one_import_is_one_event(lab, admin, corpus):
    importer = Importer(lab)
    before = ok(admin.get("/api/audit"))["total"]
    importer.prepare(corpus)
    ok(importer.admit())
    trail = ok(admin.get("/api/audit"))
    assert trail["total"] == before + 1
    assert trail["items"][0]["description"] == "Population imported: corpus, into New"


def test_others_can_write_while_a_long_manifest_is_stored(new_lab, corpus, monkeypatch):
    importer, steps = Importer(lab := new_lab(services="embedded")), []
    importer.drop(corpus)

    def pause(_):
        with sqlite3.connect(lab.site.folder / "voicecase.sqlite", timeout=0) as other:
            other.execute("BEGIN IMMEDIATE")
        steps.append(importer.state()["step"])

    monkeypatch.setattr(turns, "TURN", 2)
    monkeypatch.setattr(turns, "time", type("Clock", (), {"sleep": pause}))
    assert importer.manifest((corpus / "manifest.csv").read_text())["step"] == "upload"
    assert len(steps) > 2 and set(steps) == {"describe"}


@pytest.fixture
def replayed(corpus):
    soundfile.write(corpus / "room.wav", in_a_room(soundfile.read(corpus / "a1.wav")[0]), 16000)
    return f"{HEADER}room.wav,d,1"


def test_a_copy_from_a_room_is_flagged_and_withdrawn_with_its_original(
    lab, admin, corpus, population, search, replayed
):
    with lab.site.transaction() as db:  # as after an upgrade
        db.connection().execute(update(RecordingFingerprint).values(contours=None))
    importer = Importer(lab, population)
    assert importer.prepare(corpus, replayed)["flagged"] == 1
    ok(importer.admit())
    copy = search(population)["room.wav"]
    footprint = ok(admin.get(f"/api/populations/{population}/footprint?speaker=d"))
    assert (footprint["copies"], footprint["originals"]) == ([], ["a1.wav"])
    result = withdraw(admin, population, "a")
    assert (result["copies"], result["files_kept"]) == (["room.wav"], 0)
    assert admin.get(f"/api/population-recordings/{copy['id']}/audio").status_code == 404
    assert copy["sha256"] not in set(lab.site.files.hashes())


def test_withdrawn_audio_is_known_again_anywhere(lab, admin, corpus, population):
    withdraw(admin, population, "a")
    soundfile.write(corpus / "x.mp3", soundfile.read(corpus / "a1.wav")[0][8000:], 16000)
    shutil.copy(corpus / "a2.wav", corpus / "y.wav")
    for importer in (Importer(lab, population), Importer(lab)):
        importer.prepare(corpus, f"{HEADER}x.mp3,x,1\ny.wav,y,1")
        assert statuses(importer) == ["problem", "problem"]
        assert all("was withdrawn from Read English" in why for _, why in importer.rows().values())


def test_a_withdrawal_makes_every_checked_import_stale(lab, admin, corpus, population):
    importer = Importer(lab)
    importer.prepare(corpus)
    withdraw(admin, population, "a")
    assert importer.admit().status_code == 409


def test_a_backup_keeps_nothing_in_the_cache(lab, admin, corpus, search):
    population = import_population(lab, corpus / "manifest.csv")
    recordings, cache = search(population), Cache(lab.site.cache_folder)
    for each in recordings.values():
        cache.of_recordings([each["sha256"], recordings["c1.wav"]["sha256"]]).put("simulated", {})
    with lab.site.files.deletions:
        withdraw(admin, population, "a")
        ok(admin.delete(f"/api/population-recordings/{recordings['b1.wav']['id']}"))
        assert cache.sources() == {recordings[n]["sha256"] for n in ("b2.wav", "c1.wav", "c2.wav")}
