from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.analyses import INFERRED
from tests.support.cases import change_case
from tests.support.lab import ok
from tests.support.populations import import_population
from tests.support.voices import SUSPECT, spoken
from voicecase.app.conditions.service import preset_id


def refusal_to_start(case, **changes):
    """The preview and the start must agree, and neither may leave an analysis."""
    refusal = case.preview(**changes)["refusal"]
    answer = case.client.post(f"{case.url}/analyses", json=case.plan | changes)
    assert (answer.status_code, answer.json()["detail"]) == (422, refusal)
    assert ok(case.client.get(f"{case.url}/analyses"))["in_this_case"] == []
    return refusal


def only(attribute, *values):
    return {"rules": [{"attribute": attribute, "values": list(values)}]}


@pytest.fixture(scope="module")
def rows(manifest):
    return [line.split(",") for line in manifest.read_text("utf-8-sig").splitlines()[1:]]


@pytest.fixture(scope="module")
def case(new_case):
    """Nothing here starts an analysis or changes this case."""
    return new_case()


def test_a_split_shares_the_speakers_and_never_pairs_men_with_women(case, rows):
    preview = case.preview()
    counts = preview["counts"]
    assert preview["refusal"] is None
    assert counts["train_speakers"] + counts["test_speakers"] == len(rows) // 2
    assert counts["same_trials"] == 2 * counts["test_speakers"]
    assert preview["match"] == ["sex"]
    (warning,) = preview["warnings"]
    assert "fewer than 30" in warning
    unmatched = case.preview(match=[])
    assert unmatched["counts"]["different_trials"] > counts["different_trials"]
    assert any("differ in sex" in each for each in unmatched["warnings"])


def test_the_defaults_pair_across_languages_only_if_the_case_does(
    lab, new_case, manifest, rows, voices
):
    mixed = manifest.with_name("mixed.csv")
    languages = ("English", "Welsh")
    lines = [",".join([*row[:3], languages[place // 2 % 2]]) for place, row in enumerate(rows)]
    mixed.write_text("\n".join(["file,speaker,session,language", *lines]))
    case = new_case()
    case.plan["population_id"] = import_population(lab, mixed, "Mixed")
    assert case.preview()["match"] == ["language"]
    questioned = case.add(voices["second-call"], "questioned", language="English")
    known = case.add(voices["stranger"], "known", language="Welsh")
    assert case.preview(questioned=[questioned], known=[known])["match"] == []


def test_a_speaker_left_out_by_name_does_not_train_either(case, rows):
    speakers = [row[1] for row in rows[::2]]
    tested = only("speaker", *speakers[:13])
    tested["rules"].append({"attribute": "speaker", "values": speakers[:1], "exclude": True})
    counts = case.preview(filter=tested, training_population_id=case.plan["population_id"])[
        "counts"
    ]
    assert (counts["test_speakers"], counts["train_speakers"]) == (12, len(speakers) - 13)


def test_the_practitioner_can_choose_the_test_speakers(case, rows):
    speakers = [row[1] for row in rows[::2]]
    counts = case.preview(test_filter=only("speaker", *speakers[:12]))["counts"]
    assert (counts["test_speakers"], counts["train_speakers"]) == (12, len(speakers) - 12)
    assert "at least 10" in refusal_to_start(case, test_filter=only("speaker", *speakers[:9]))
    assert "training" in refusal_to_start(case, test_filter={})


def test_a_test_speaker_never_trains_through_another_population(lab, case, manifest, rows):
    renamed = manifest.with_name("renamed.csv")
    lines = [f"{file},other-{speaker},{session}" for file, speaker, session, *_ in rows]
    renamed.write_text("\n".join(["file,speaker,session", *lines]))
    tested = only("speaker", *(row[1] for row in rows[:24]))
    for population_id in (case.plan["population_id"], import_population(lab, renamed, "Renamed")):
        counts = case.preview(filter=tested, training_population_id=population_id)["counts"]
        assert (counts["test_speakers"], counts["train_speakers"]) == (12, len(rows) // 2 - 12)


def test_each_side_takes_its_longest_exhibits_style_unless_told_otherwise(
    lab, new_case, manifest, rows, voices, tmp_path
):
    styled = manifest.with_name("styled.csv")
    styles = ("Telephone", "Interview")
    lines = [",".join([*row[:3], styles[place % 2]]) for place, row in enumerate(rows)]
    styled.write_text("\n".join(["file,speaker,session,style", *lines]))
    case = replace(
        base := new_case(),
        plan={
            "questioned": [base.add(voices["second-call"], "questioned", style="telephone")],
            "known": [base.add(voices["stranger"], "known", style="shouting")],
            "population_id": import_population(lab, styled, "Styled"),
        },
    )
    preview = case.preview()
    assert preview["styles"] == {"questioned": "Telephone", "known": ""}
    short = base.add(spoken(tmp_path / "short.wav", SUSPECT, 9, 5), "questioned", style="interview")
    assert case.preview(questioned=[*case.plan["questioned"], short])["styles"] == preview["styles"]
    assert any("stranger.wav (shouting)" in each for each in preview["warnings"])
    counts = case.preview(known_style="interview")["counts"]
    assert counts["questioned_recordings"] == counts["known_recordings"] == counts["test_speakers"]
    assert "at least 10" in refusal_to_start(case, known_style="Telephone")


def test_the_declaration_comes_first(new_case):
    case = new_case()
    change_case(case.client, case.id, suspect_not_in_population=False)
    assert "Declare first" in refusal_to_start(case)


def test_an_exhibit_from_the_population_is_refused(new_case, manifest, rows):
    case = new_case(known=manifest.parent / Path(rows[0][0]))
    assert "one of the population's recordings" in refusal_to_start(case)


def test_an_exhibit_serves_only_on_its_own_side_and_in_its_own_case(case, new_case):
    assert "is a known recording" in refusal_to_start(case, questioned=case.plan["known"])
    foreign = case.plan | {"known": new_case().plan["known"]}
    for path in ("analyses", "analyses/preview"):
        assert case.client.post(f"{case.url}/{path}", json=foreign).status_code == 404


def test_pooling_needs_grounds(new_case, voices):
    case = new_case()
    questioned = [*case.plan["questioned"], case.add(voices["stranger"], "questioned")]
    assert "grounds" in refusal_to_start(case, questioned=questioned, pooled=True)
    assert "Do not multiply" in case.preview(questioned=questioned)["warnings"][-1]


def test_a_system_must_exist_and_the_neural_one_says_how_to_get_its_model(case):
    assert "no system called" in refusal_to_start(case, systems=["oracle"])
    assert "lab admin" in refusal_to_start(case, systems=["neural"])


def test_a_phonetic_system_takes_its_labels_and_asks_for_tokens(case):
    preview = case.preview(systems=["nasals"], token_labels={"nasals": ["m̩"]})
    assert "call.wav has 0 tokens" in preview["refusal"]
    assert "labels" in refusal_to_start(case, token_labels={"ivector": ["m"]})


def test_a_preset_condition_can_be_chosen_and_an_unknown_one_cannot(case):
    assert case.preview(questioned_condition_id=str(preset_id("landline")))["refusal"] is None
    unknown = case.plan | {"known_condition_id": case.id}
    assert case.client.post(f"{case.url}/analyses", json=unknown).status_code == 404


def test_a_shared_channel_needs_both_conditions_inferred(case):
    assert case.preview(**INFERRED, sharing="shared")["refusal"] is None
    refused = case.preview(known_condition_id=None, sharing="shared")
    assert "only where both conditions are inferred" in refused["refusal"]
