from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.studies import QUICK, SMALL_THESIS, STYLES, study_of
from voicecase.engine.errors import Refusal
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.studies.grids import THESIS_GRID, load_grid
from voicecase.pipeline.studies.layout import plan
from voicecase.pipeline.studies.run import preview
from voicecase.pipeline.studies.speakers import drawn, speakers_of, split_population
from voicecase.pipeline.studies.trainings import families


def described(speakers, styles=("call", "interview", "chat"), sessions="12"):
    return [
        Recording(name, Path(name), name, speaker=f"s{n}", session=at, attributes={"style": style})
        for n, at, style in product(speakers, sessions, styles)
        for name in [f"{n}-{at}-{style}"]
    ]


TRAIN, TEST = described(range(30)), described(range(100, 112))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"other": STYLES["case"]}, "no mismatch to study"),
        ({"attribute": "mood"}, "no attribute 'mood'. They have: style"),
        ({"other": {"known": {"value": "song"}}}, "No recording has the style 'song'. Use call"),
        ({"grid": [{}, {"gausians": 2}]}, "Row 2 of the grid. Settings of the gmm-ubm system: gau"),
        ({"grid": [{}], "systems": [QUICK, SMALL_THESIS]}, "one system"),
        ({"grid": [{}] * 100, "seeds": 20}, "4,010 systems, and the limit is 2,000"),
        ({"seconds": {"known": 1}}, "at least 2 s"),
        ({"match": ["sex"]}, "no attribute 'sex' to match on"),
    ],
)
def test_a_bad_request_is_refused_before_any_audio_is_read(changes, message):
    assert message in preview(study_of("mismatch", TRAIN, TEST, **STYLES | changes)).refusal


def test_speakers_keep_to_one_role():
    study = study_of("sessions", TRAIN, TEST)
    assert "s100" in preview(replace(study, train=TRAIN + TEST[:1])).refusal
    assert "s100" in preview(replace(study, development=described(range(91, 101)))).refusal
    assert "development leaves 6 for" in preview(replace(study, train=TRAIN[: 16 * 6])).refusal


def test_values_are_read_as_people_type_them():
    typed = {"questioned": {"value": " Call"}, "known": {"value": "INTERVIEW"}}
    one, other = (
        preview(study_of("mismatch", TRAIN, TEST, **STYLES | {"case": case}))
        for case in (typed, STYLES["case"])
    )
    assert one == other and one.counts.same_trials == 24


def test_training_sets_are_evened_and_the_surplus_is_listed():
    train = TRAIN + described(range(30, 40), ["chat"])
    experiment = plan(study_of("mismatch", train, TEST, **STYLES)).experiment
    case, other = experiment.training.values()
    assert Counter(t.recording.speaker for t in case) == Counter(t.recording.speaker for t in other)
    assert (
        len({(utterance.recording.speaker, utterance.recording.session) for utterance in case})
        == 60
    )
    assert len({(utterance.recording.speaker, utterance.side) for utterance in case}) == 60
    assert len(experiment.exclusions) == len(train) - 120 and not experiment.warnings


def test_the_factor_may_belong_to_the_speakers_themselves():
    everyone = described(range(40), ["north"]) + described(range(40, 90), ["south"])
    sides = [dict.fromkeys(("questioned", "known"), value) for value in ("north", "south")]
    case, other = ({side: {"value": value} for side, value in each.items()} for each in sides)
    study = study_of("mismatch", [], [], case=case, other=other)
    train, test = split_population(everyone, study.settings)
    outlook = preview(replace(study, train=train, test=test))
    assert (outlook.counts.train_speakers, outlook.counts.test_speakers) == (16, 24)
    assert any("Only 0 of the 16 training speakers" in each for each in outlook.warnings)


def test_the_thesis_grid_needs_four_background_models_for_each_training_set():
    study = study_of("mismatch", TRAIN, TEST, [{"name": "thesis"}], grid=THESIS_GRID, **STYLES)
    trainings = plan(study).experiment.trainings()
    assert len(trainings) == 36 and len(families(trainings)) == 8


def test_every_recording_is_used_or_listed():
    test = described(range(100, 112), sessions="123") + described([200], sessions="1")
    planned = plan(study_of("sessions", TRAIN, test, case=STYLES["case"]))
    used = {
        utterance.recording.name
        for utterances in planned.parts.values()
        for utterance in utterances
    }
    listed = {each.name for each in planned.exclusions}
    assert used | listed == {each.name for each in TRAIN + test} and not used & listed


@given(st.integers(1, 59), st.integers(0, 50))
def test_draws_are_nested_and_keep_the_share_of_repeated_speakers(count, draw):
    repeated = described(range(15), ["chat"])
    everyone = repeated + described(range(15, 60), ["chat"], "1")
    chosen = drawn(everyone, count, draw)
    assert len(chosen) == count and chosen < drawn(everyone[::-1], count + 1, draw)
    assert abs(len(chosen & speakers_of(repeated)) - count / 4) <= 1


def test_a_grid_file_holds_rows_that_change_part_of_a_table(tmp_path):
    (tmp_path / "grid.toml").write_text("[[row]]\nrank = 9\n[[row]]\ncepstra.last = 9\n")
    base = {"name": "thesis", "settings": {"lda_dimensions": 5, "cepstra": {"filters": 20}}}
    grid = load_grid(str(tmp_path / "grid.toml"))
    [first], [second] = plan(
        study_of("mismatch", TRAIN, TEST, [base], grid=grid, **STYLES)
    ).experiment.rows
    assert (first.rank, second.cepstra.last, second.cepstra.filters) == (9, 9, 20)
    (tmp_path / "grid.toml").write_text("rank = 9\n")
    with pytest.raises(Refusal, match=r"only \[\[row\]\] tables"):
        load_grid(str(tmp_path / "grid.toml"))
