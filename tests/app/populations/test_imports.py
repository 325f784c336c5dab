import hashlib
import io
import shutil
import zipfile
from uuid import UUID

import numpy as np
import pytest
import soundfile

from tests.support.importer import Importer
from tests.support.lab import ok
from tests.support.populations import import_population
from voicecase.app.jobs import runner
from voicecase.app.populations.filters import Filter
from voicecase.app.populations.imports import measuring
from voicecase.app.populations.selections import describe_selection, select_recordings
from voicecase.engine.errors import Refusal

NAMES = ["a1.wav", "a2.wav", "b1.wav", "b2.wav", "c1.wav", "c2.wav"]


@pytest.fixture
def importer(lab):
    return Importer(lab)


def zipped(folder):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.iterdir():
            archive.write(file, f"corpus/{file.name}")
    return out.getvalue()


def selected(lab, population):
    with lab.site.transaction() as db:
        return select_recordings(db, lab.site, UUID(population), Filter(), tokens=True)


def test_a_dropped_folder_is_previewed_and_resumes_where_it_stopped(lab, importer, corpus, search):
    assert importer.drop(corpus)["tables"] == ["corpus/manifest.csv"]
    preview = importer.manifest((corpus / "manifest.csv").read_text())
    assert (preview["step"], preview["ready"], preview["speakers"]) == ("upload", 6, 3)
    missing = importer.missing()
    importer.upload(missing[:5])
    assert importer.post("check").status_code == importer.admit().status_code == 409

    assert importer.drop(corpus)["files_to_upload"] == 7
    assert importer.missing() == missing[5:]
    importer.upload(missing[5:])
    assert importer.check()["step"] == "admit"
    assert not search(importer.population)
    assert ok(importer.admit()) == {"recordings": 6, "flagged": 0, "corrected": 0, "left_out": 0}

    assert importer.state() is None
    first, *_ = recordings = selected(lab, importer.population)
    assert [each.name for each in recordings] == NAMES
    assert first.path.read_bytes() == (corpus / "a1.wav").read_bytes()
    assert first.attributes == {"sex": "F", "age": "9", "date": "2024-01-15", "style": "call"}
    assert len(first.tokens) == search(importer.population)["a1.wav"]["token_count"] > 30


def test_a_file_that_changed_is_uploaded_again(importer, corpus):
    importer.prepare(corpus)
    (corpus / "a1.wav").write_bytes((corpus / "a1.wav").read_bytes()[:-2000])
    stale = importer.post("files", data={"path": "corpus/a1.wav"}, files={"file": b"short"})
    assert "has changed" in stale.json()["detail"]
    assert importer.drop(corpus)["step"] == "upload"
    assert importer.missing() == ["corpus/a1.wav"]


def test_a_check_that_was_interrupted_reads_only_what_is_left(lab, importer, corpus, monkeypatch):
    ok(importer.post("zip", files={"file": ("corpus.zip", zipped(corpus))}))
    ok(importer.post("description", json={"manifest": "corpus/manifest.csv"}))
    read, inspect_file, failing = [], measuring.inspect_file, {"corpus/c2.wav"}

    def counting(path, name, listener):
        if name in failing:
            raise MemoryError
        read.append(name)
        return inspect_file(path, name=name, listener=listener)

    monkeypatch.setattr(measuring, "inspect_file", counting)
    job_id = ok(importer.post("check"))["job_id"]
    lab.run_jobs()
    assert (lab.job(job_id).state, importer.state()["step"]) == ("failed", "check")
    failing.clear()
    assert importer.check()["ready"] == 6
    assert sorted(read) == [f"corpus/{name}" for name in NAMES]


def test_the_check_is_shared_among_workers(lab, importer, corpus, monkeypatch):
    monkeypatch.setattr("voicecase.app.populations.tasks.FILES_A_PART", 4)
    ok(importer.post("zip", files={"file": ("corpus.zip", zipped(corpus))}))
    ok(importer.post("description", json={"manifest": "corpus/manifest.csv"}))
    ok(importer.post("check"))
    runner.run(runner.claim(lab.site, ["long"], "first"))
    parts = [runner.claim(lab.site, ["long"], f"worker {n}") for n in range(3)]
    assert importer.post("description", json={"pattern": "{speaker}.{session}"}).is_client_error
    for part in reversed(parts):
        runner.run(part)
    lab.run_jobs()
    assert ok(importer.admit())["recordings"] == 6


def test_a_zip_is_read_by_a_pattern_and_not_kept(lab, importer, corpus, search):
    for file in corpus.glob("[abc][12].*"):
        file.rename(corpus / f"000{file.stem[0]}({file.stem[1]})_fax{file.suffix}")
    data = zipped(corpus)
    ok(importer.post("zip", files={"file": ("corpus.zip", data)}))
    presets = {
        p["name"]: p["pattern"] for p in ok(importer.admin.get("/api/import-options"))["presets"]
    }
    misfit = importer.post("description", json={"pattern": presets["LibriSpeech"]})
    assert "No file name" in misfit.json()["detail"]
    ok(importer.post("description", json={"pattern": presets["forensic_eval_01"]}))
    importer.check()
    ok(importer.admit())
    found = search(importer.population)["corpus/000a(2)_fax.wav"]
    assert (found["speaker"], found["session"], found["attributes"]) == (
        "000a",
        "2",
        {"style": "fax"},
    )
    assert found["token_count"] > 30
    assert hashlib.sha256(data).hexdigest() not in set(lab.site.files.hashes())


def test_a_server_folder_and_its_manifest_stay_under_the_root(new_lab, corpus, tmp_path):
    root = corpus.parent
    importer = Importer(new_lab(import_roots=[root]))
    shutil.move(corpus / "c2.wav", tmp_path / "private.wav")
    (corpus / "link.wav").symlink_to(tmp_path / "private.wav")
    for choice in ({"root": str(tmp_path)}, {"root": str(root), "folder": ".."}):
        assert importer.post("server", json=choice).status_code == 422
    assert ok(importer.admin.get("/api/import-folders", params={"root": str(root)})) == ["corpus"]
    ok(importer.post("server", json={"root": str(root), "folder": "corpus"}))
    assert importer.post("description", json={"manifest": "../../private.wav"}).status_code == 422
    outside = ["../../private.wav", str(tmp_path / "private.wav"), "link.wav"]
    importer.manifest(
        "file,speaker,session\nD:\\Corpus\\A1.WAV,a,1\n" + "".join(f"{o},x,1\n" for o in outside)
    )
    importer.check()
    rows = importer.rows()
    assert rows.pop(2) == ("ready", "")
    assert ["is not among the files" in message for _, message in rows.values()] == [True] * 3


def test_every_problem_is_shown_by_row_and_nothing_is_left_out_unasked(
    lab, importer, corpus, search
):
    speech, rate_hz = soundfile.read(corpus / "a1.wav")
    other, _ = soundfile.read(corpus / "b1.wav")
    (corpus / "text.wav").write_text("not audio")
    soundfile.write(corpus / "silent.wav", np.zeros(rate_hz), rate_hz)
    soundfile.write(corpus / "call.wav", np.column_stack([speech[::-1], other[::-1]]), rate_hz)
    soundfile.write(corpus / "short.wav", speech[: 2 * rate_hz], rate_hz)
    shutil.copy(corpus / "a1.wav", corpus / "again.wav")
    shutil.copy(corpus / "b2.wav", corpus / "rival.wav")
    rows = {
        "a1.wav,a,1": "",
        "gone.wav,a,2,,,01/02/2024": 'or 2024-01-02. "gone.wav" is not among the files',
        "text.wav,a,3": "text.wav",
        "silent.wav,a,4": "holds no speech",
        "call.wav,d,1": "2 channels that differ",
        "call.wav,e,1,2": "",
        "a2.wav,a,2,2": "no channel 2",
        "short.wav,a,1,,a1.TextGrid": "is 2.0 s long",
        "c1.wav,c,1,,a1.wav": "both as a recording and as an annotation",
        "again.wav,a,5": "The same audio as row 2 (speaker a, session 1)",
        "b2.wav,b,2": "The same audio as row 13",
        "rival.wav,=f,1": "The same audio as row 12",
    }
    state = importer.prepare(
        corpus, "file,speaker,session,channel,annotation,date\n" + "\n".join(rows)
    )
    for (_, (status, message)), expected in zip(
        sorted(importer.rows().items()), rows.values(), strict=True
    ):
        assert (status, expected in message) == ("problem" if expected else "ready", True), message
    assert state["unused_examples"] == ["corpus/b1.wav", "corpus/c2.wav"]
    assert "rival.wav,'=f,1" in importer.admin.get(f"{importer.url}/problems.csv").text
    assert "Rows with problems: 10" in importer.admit().json()["detail"]
    assert ok(importer.admit(leave_out=10))["recordings"] == 2
    assert list(search(importer.population)) == ["a1.wav", "call.wav (channel 2)"]
    assert len(set(lab.site.files.hashes())) == 2


def test_a_copy_posing_as_another_session_is_held_back_until_it_is_corrected(
    lab, population, corpus, search
):
    speech, rate_hz = soundfile.read(corpus / "a1.wav")
    soundfile.write(corpus / "copy.ogg", 0.4 * speech[20_011:], rate_hz)
    importer = Importer(lab, population)
    importer.prepare(
        corpus, "file,speaker,session\ncopy.ogg,a,3\na2.wav,a,2\nc1.wav,C,1\nb2.wav,b,9"
    )
    rows = importer.rows()
    assert rows[2] == (
        "flagged",
        "Seems to be a copy of a1.wav in the population (speaker a, session 1).",
    )
    assert rows[3][0] == "present"
    assert 'is written "c" in this population' in rows[4][1]
    assert "The same audio as b2.wav in the population" in rows[5][1]
    ok(importer.admit(leave_out=2))

    (copy,) = search(population, only_copies=True).values()
    assert [original["name"] for original in copy["copy_of"]] == ["a1.wav"]
    assert [each.name for each in selected(lab, population)] == NAMES
    with lab.site.transaction() as db:
        assert describe_selection(db, UUID(population), Filter())[-1].endswith(
            "copies of others: 1."
        )
    ok(importer.admin.patch(f"/api/population-recordings/{copy['id']}", json={"session": "1"}))
    assert len(selected(lab, population)) == 7


def test_a_change_to_the_population_needs_a_new_check(lab, population, corpus):
    speech, rate_hz = soundfile.read(corpus / "a1.wav")
    soundfile.write(corpus / "a1.wav", speech[::-1], rate_hz)
    importer = Importer(lab, population)
    importer.prepare(corpus, "file,speaker,session,sex\na1.wav,a,3,f\na2.wav,z,1\nb1.wav,b,1")
    ok(importer.admin.post(f"/api/populations/{population}/withdrawals", json={"speaker": "b"}))
    assert importer.admit(leave_out=1).status_code == 409
    importer.check()
    assert "withdrawn" in importer.rows()[4][1]
    ok(importer.admit(leave_out=2))
    added = {each.name: each for each in selected(lab, population)}["a1.wav (2)"]
    assert (added.session, added.attributes) == ("3", {"sex": "F"})


def test_discarding_an_import_leaves_nothing(lab, importer, corpus):
    importer.prepare(corpus)
    assert importer.post("zip", files={"file": ("c.zip", zipped(corpus))}).status_code == 409
    ok(importer.admin.delete(importer.url))
    assert importer.state() is None
    assert len(set(lab.site.files.hashes())) == 0


def test_a_local_import_is_all_or_nothing(lab, admin, corpus):
    (corpus / "b1.wav").write_text("not audio")
    with pytest.raises(Refusal, match=r"manifest\.csv, row 4: b1\.wav"):
        import_population(lab, corpus / "manifest.csv")
    assert ok(admin.get("/api/populations"))["total"] == 0
    assert not set(lab.site.files.hashes())
