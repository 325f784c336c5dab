from tests.support.exhibits import colleague, new_case, read_exhibit
from tests.support.lab import ok
from tests.support.voices import SUSPECT, spoken


def test_notes_are_kept_in_order_once_each_and_removed_only_by_their_author(
    lab, practitioner, tmp_path
):
    case_id = new_case(practitioner)
    url = (
        read_exhibit(lab, practitioner, case_id, spoken(tmp_path / "a.wav", SUSPECT, 1, 5))
        + "/notes"
    )
    other = colleague(lab, case_id, "practitioner")
    for _ in range(2):
        mine = ok(practitioner.post(url, json={"time_s": 4, "text": "A secret word"}))
    ok(other.post(url, json={"time_s": 1.5, "text": "A cough"}))
    assert [each["time_s"] for each in ok(other.get(url))] == [1.5, 4]
    assert "a.wav" in practitioner.post(url, json={"time_s": 60, "text": "Too late"}).text
    assert practitioner.post(url, json={"time_s": 1, "text": " "}).status_code == 422

    assert other.delete(f"{url}/{mine['id']}").status_code == 403
    ok(practitioner.delete(f"{url}/{mine['id']}"))
    assert practitioner.delete(f"{url}/{mine['id']}").status_code == 404
    history = practitioner.get(f"/api/cases/{case_id}/history").text
    assert "Note removed" in history
    assert "secret" not in history
