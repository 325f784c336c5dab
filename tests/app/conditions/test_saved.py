from uuid import UUID

import pytest

from tests.support.exhibits import colleague, new_case
from tests.support.lab import ok
from voicecase.app.conditions.service import assets_of, chosen_condition, preset_id
from voicecase.app.core.errors import NotFound
from voicecase.engine.conditions.presets import PRESETS

GSM = {"name": "هاتف <b>", "steps": [{"kind": "codec", "codec": "gsm"}]}


def upload(client, path, kind="noise", **params):
    files = {"file": (path.name, path.read_bytes())}
    return client.post("/api/sounds", params=params, data={"kind": kind}, files=files)


def using(sound):
    files = [{"sha256": sound["sha256"], "name": "another name"}]
    return {"name": "Noisy", "steps": [{"kind": "noise", "snr_db": 12, "files": files}]}


def names(client, **params):
    return [each["name"] for each in ok(client.get("/api/conditions", params=params))]


def test_a_laboratory_condition_is_changed_only_by_its_maker_or_an_admin(lab, practitioner, admin):
    saved = ok(practitioner.post("/api/conditions", json=GSM))
    assert saved["sentences"] == ["Encoded and decoded with GSM 06.10 at 13 kbit/s."]
    address, other = f"/api/conditions/{saved['id']}", lab.client("practitioner", username="other")
    assert names(other) == [GSM["name"], *PRESETS]
    edit = GSM | {"name": "GSM", "revision": 1}
    assert other.put(address, json=edit).status_code == other.delete(address).status_code == 403
    assert ok(admin.put(address, json=edit))["revision"] == 2
    assert practitioner.put(address, json=edit).status_code == 409
    ok(practitioner.delete(address))
    assert names(other) == [*PRESETS]


def test_no_chain_passes_for_a_preset(site, practitioner):
    assert ok(practitioner.post("/api/conditions", json=GSM | {"name": "Landline"}))["name"] == (
        "Landline (2)"
    )
    assert practitioner.delete(f"/api/conditions/{preset_id('landline')}").status_code == 404
    with site.transaction() as db:
        assert chosen_condition(db, preset_id("landline")) == PRESETS["landline"]


def test_a_faulty_step_is_named_as_the_editor_numbers_it(practitioner):
    steps = [*GSM["steps"], {"kind": "level", "level_dbfs": 9}]
    detail = practitioner.post("/api/conditions", json=GSM | {"steps": steps}).json()["detail"]
    assert "step 2, level, level (dBFS)" in detail


def test_a_cases_conditions_and_files_stay_within_it(lab, practitioner, admin, case_id, call):
    here, elsewhere = {"case_id": case_id}, {"case_id": new_case(practitioner)}
    sound = ok(upload(practitioner, call, **here))
    saved = ok(practitioner.post("/api/conditions", params=here, json=using(sound)))
    assert saved["steps"][0]["files"][0]["name"] == "call.wav"
    audio, address = f"/api/sounds/{sound['id']}/audio", f"/api/conditions/{saved['id']}"

    for params in ({}, elsewhere):
        assert names(practitioner, **params) == [*PRESETS]
        assert ok(practitioner.get("/api/sounds", params=params)) == []
        assert practitioner.get(audio, params=params).status_code == 404
        assert practitioner.delete(address, params=params).status_code == 404
        assert (
            practitioner.post("/api/conditions", params=params, json=using(sound)).status_code
            == 422
        )
    for outsider in (admin, lab.client("practitioner", username="stranger")):
        for path in ("/api/conditions", "/api/sounds", audio):
            assert outsider.get(path, params=here).status_code == 404
        assert outsider.post("/api/conditions", params=here, json=GSM).status_code == 404
        assert outsider.delete(address, params=here).status_code == 404

    reviewer = colleague(lab, case_id, "reviewer")
    assert reviewer.get(audio, params=here).content.startswith(b"RIFF")
    assert not ok(reviewer.get("/api/conditions", params=here))[0]["can_edit"]
    assert reviewer.delete(address, params=here).status_code == 403

    with lab.site.transaction() as db:
        chain = chosen_condition(db, UUID(saved["id"]), UUID(case_id))
        assert assets_of(lab.site.files, chain)[sound["sha256"]].read_bytes() == call.read_bytes()
        with pytest.raises(NotFound):
            chosen_condition(db, UUID(saved["id"]))


def test_a_file_in_use_stays_and_no_case_is_named(site, practitioner, admin, case_id, call):
    sound, here = ok(upload(admin, call)), {"case_id": case_id}
    assert ok(upload(admin, call))["id"] == sound["id"]
    saved = ok(practitioner.post("/api/conditions", params=here, json=using(sound)))
    refused = admin.delete(f"/api/sounds/{sound['id']}")
    assert refused.status_code == 409
    assert "Noisy" not in refused.text
    ok(practitioner.delete(f"/api/conditions/{saved['id']}", params=here))
    ok(admin.delete(f"/api/sounds/{sound['id']}"))
    assert list(site.files.hashes()) == []


def test_an_unusable_file_is_refused_and_not_kept(site, practitioner, call, tmp_path):
    (tmp_path / "notes.wav").write_text("not audio")
    assert "notes.wav" in upload(practitioner, tmp_path / "notes.wav").json()["detail"]
    assert "must be at most 30 s" in upload(practitioner, call, "response").json()["detail"]
    assert list(site.files.hashes()) == []
