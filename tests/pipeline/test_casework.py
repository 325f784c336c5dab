"""Validations for exhibits from one room, which the population has never been in."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from tests.support.channels import population_of_men, room_exhibit, speakers_of
from tests.support.corpus import written
from voicecase.engine.audio.segments import Segment
from voicecase.engine.conditions.presets import INFERRED
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.registry import make_system
from voicecase.pipeline.compare import compare, compare_all
from voicecase.pipeline.design import Design
from voicecase.pipeline.exhibits import design_like
from voicecase.pipeline.inputs import file_recording, manifest_recordings
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.validate import validate
from voicecase.pipeline.validation.archive import load_system
from voicecase.pipeline.validation.split import split_speakers
from voicecase.pipeline.workspace import Workspace

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def case(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")

    def exhibits(sex, session, count, seat=0):
        rows = (own[session] for own in speakers_of(shared, sex, "test")[:count])
        paths = ((row, folder / f"{row['speaker']}-{session}-{seat}.wav") for row in rows)
        return [file_recording(room_exhibit(shared, *each, seat=seat)) for each in paths]

    workspace, first, second = (
        Workspace(folder / "cache"),
        exhibits("M", 0, 10),
        exhibits("M", 1, 10),
    )
    population = manifest_recordings(population_of_men(shared, folder / "men"))
    plain = Design(*split_speakers(population), [make_system("ivector")])
    plain = replace(plain, amounts={side: {"ivector": 13} for side in SIDES})
    design = design_like(plain, first[:1], second[1:2], workspace)
    validated = validate(design, workspace)
    (folder / "system.zip").write_bytes(validated.system.archive)
    system = load_system(folder / "system.zip")
    return SimpleNamespace(**locals())


def table(case, questioned, known, system=None):
    groups = ([[each] for each in side] for side in (questioned, known))
    return compare_all(system or case.system, *groups, case.workspace)


def ratios(results):
    return np.array([[getattr(cell, "log10_lr", np.nan) for cell in row] for row in results])


def test_the_room_is_inferred_and_found_to_be_shared(case):
    result = case.validated.result
    for side in result.sides.values():
        assert side.condition == INFERRED
        assert side.inferred.room_share > 0.9
        assert side.inferred.reverberation_s[0] < 0.55 < side.inferred.reverberation_s[1]
    assert result.sharing.found == "shared"
    assert [fit.refusal for fit in result.fits] == [None, None]


def test_men_in_one_room_are_not_taken_for_each_other(case):
    log10_lr = ratios(table(case, case.first, case.second))
    same = np.eye(len(log10_lr), dtype=bool)
    assert np.isnan(log10_lr).mean() <= 0.2
    assert np.sum(log10_lr[~same] >= 1) <= 1
    assert np.nanmean(log10_lr[~same]) < -0.3
    assert np.nanmean(log10_lr[same]) > 0


def test_a_validation_for_one_seat_refuses_other_seats(case):
    questioned, known = (case.exhibits("M", session, 4, seat=1) for session in (0, 1))
    for own, reason in ((case.first[:4], "separate channels"), (questioned, "is for another")):
        results = [cell for row in table(case, own, known) for cell in row]
        assert all(isinstance(cell, Refusal) for cell in results)
        assert sum(reason in str(cell) for cell in results) >= 9


def test_women_are_not_judged_against_men(case):
    results = table(case, case.exhibits("F", 0, 8), case.exhibits("F", 1, 8))
    assert not np.any(ratios(results)[~np.eye(8, dtype=bool)] >= 1)
    assert np.mean(["relevant one" in str(cell) for row in results for cell in row]) > 0.7


def test_an_exhibit_from_outside_the_room_does_not_fit(case, shared):
    clean = file_recording(shared / "speech" / speakers_of(shared, "M", "test")[12][0]["file"])
    with pytest.raises(Refusal, match="is unlike every questioned"):
        compare(case.system, [clean], case.second[:1], case.workspace)


def test_the_population_as_recorded_faces_the_same_test(case):
    design = design_like(
        case.plain, case.first[:1], case.second[1:2], case.workspace, as_recorded=SIDES
    )
    validated = validate(design, case.workspace)
    assert validated.result.misfits
    assert np.isnan(ratios(table(case, case.first, case.second, validated.system))).all()
    elsewhere = table(case, case.first, case.exhibits("M", 1, 10, seat=1), validated.system)
    assert np.isnan(ratios(elsewhere)).mean() > 0.9


def test_one_seat_is_refused_where_sharing_was_not_simulated(case):
    models = case.system.models
    roomless = {side: {**model, "ripple": np.zeros(1)} for side, model in models.fit.items()}
    unaware = replace(case.system, models=replace(models, sharing={}, fit=roomless))
    first, beside, elsewhere = (
        [replace(each, one_voice="One reader.")]
        for each in (case.first[0], case.second[1], case.exhibits("M", 1, 2, seat=1)[1])
    )
    with pytest.raises(Refusal, match="one seat in one room"):
        compare(unaware, first, beside, case.workspace)
    assert compare(unaware, first, elsewhere, case.workspace).sharing is None


def test_the_order_of_rows_the_threads_and_the_cache_change_nothing(case):
    design = replace(case.design, train=case.design.train[::-1], test=case.design.test[::-1])
    again = validate(design, Workspace(threads=3))
    assert again.system.archive == case.system.archive


def test_a_copy_of_a_population_recording_is_refused_as_an_exhibit(case, tmp_path):
    original = case.design.train[3]
    copy = written(tmp_path / "copy.mp3", soundfile.read(original.path)[0][32_000:])
    design = design_like(case.plain, [copy], case.second[:1], case.workspace, as_recorded=SIDES)
    with pytest.raises(Refusal, match=f"leaves out {original.speaker}"):
        validate(design, case.workspace)


def test_an_inferred_condition_needs_exhibits(case):
    with pytest.raises(Refusal, match="there are none here"):
        validate(replace(case.design, like={}), case.workspace)


def test_pieces_are_timed_in_the_file(case):
    marked = replace(case.first[0], regions=(Segment(1, 8), Segment(9.5, 20)))
    result = compare(case.system, [marked], case.second[:1], case.workspace)
    pieces = [each for each in result.pieces if each.side == "questioned"]
    assert pieces[0].start_s == pytest.approx(0.6) and 19 < pieces[-1].end_s <= 20


def test_forgetting_an_exhibit_erases_all_that_has_its_noise(case):
    """Last, since it empties the cache that the others share."""
    folder, sha256 = case.workspace.cache.folder, case.first[0].sha256

    def marked():
        return [path for path in folder.glob("training/*/sources") if sha256 in path.read_text()]

    assert len(marked()) > len(case.population)
    case.workspace.cache.forget({sha256})
    assert marked() == []
