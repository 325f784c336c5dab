import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.errors import Refusal
from voicecase.formats.name_patterns import PRESETS, parse_pattern, table_from_names
from voicecase.formats.tables.manifest import parse_manifest


@pytest.mark.parametrize(
    ("pattern", "path", "values"),
    [
        (PRESETS["LibriSpeech"], "train/19/198/19-198-0001.flac", ["19", "198"]),
        (PRESETS["LibriSpeech"], "19-198.opus", ["19", "198"]),
        (PRESETS["forensic_eval_01"], "test/0001(1)_fax.wav", ["0001", "1", "fax"]),
        (PRESETS["forensic_eval_01"], "0001_fax.wav", None),
        (r"{sex}\{Speaker}\rec{session}.wav", "x/F/007/REC2.WAV", ["F", "007", "2"]),
        ("*_{speaker}_{session}", "lab_a_b_c.wav", ["a", "b_c"]),
    ],
)
def test_a_pattern_reads_a_path(pattern, path, values):
    assert parse_pattern(pattern).read(path) == values


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("{speaker}", "needs both"),
        ("{speaker}{session}", "between any two"),
        ("{speaker}_{session", "braces"),
        ("{speaker}_{session}_{speaker}", "each name once"),
    ],
)
def test_a_bad_pattern_is_explained(pattern, cause):
    with pytest.raises(Refusal, match=cause):
        parse_pattern(pattern)


def test_names_become_a_manifest_and_misfits_are_listed():
    paths = ["1-2.wav", "1-2.TextGrid", "README.txt", "odd.wav", "3-4-0.flac"]
    table, misfits, problems = table_from_names(paths, PRESETS["LibriSpeech"])
    entries, _ = parse_manifest(table)
    assert [(e.file, e.speaker, e.session, e.annotation_file) for e in entries] == [
        ("1-2.wav", "1", "2", "1-2.TextGrid"),
        ("3-4-0.flac", "3", "4", None),
    ]
    assert [misfits[problem.row] for problem in problems] == ["odd.wav"]


@given(st.text("_-.()[]\\+?^$|/ x", min_size=1, max_size=4), st.text("ab07", min_size=1))
def test_any_text_between_columns_is_taken_literally(between, speaker):
    path = f"{speaker}{between}9.wav".replace("\\", "/")
    assert parse_pattern("{speaker}" + between + "{session}").read(path) == [speaker, "9"]
