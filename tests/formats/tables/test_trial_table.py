import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.errors import Refusal
from voicecase.engine.validation.trials import ScoredTrials
from voicecase.formats.tables.trial_table import parse_trials, read_trials, write_trials

HEADER = "questioned_speaker,known_speaker,log10_lr\n"
SPEAKERS = st.sampled_from(["007", "7", "=1+1", "-x", "'=a", "张伟", "a,b", 'say "x"'])


@given(st.lists(st.tuples(SPEAKERS, SPEAKERS, st.floats(-300, 300)), min_size=1))
def test_trials_read_back_exactly(rows):
    questioned, known, log10_lr = map(np.array, zip(*rows, strict=True))
    read = parse_trials(
        write_trials(ScoredTrials(questioned, known, log10_lr, questioned, known, log10_lr))
    )
    assert (
        list(zip(read.questioned_speaker, read.known_speaker, read.log10_lr, strict=True)) == rows
    )


def test_a_plain_csv_reader_finds_the_documented_columns():
    values = ("1", "2", -0.25, "a/q.wav", "a/k.wav", -3.5)
    data = write_trials(ScoredTrials(*(np.array([value]) for value in values)))
    assert list(csv.DictReader(io.StringIO(data.decode()))) == [
        {
            "questioned": "a/q.wav",
            "known": "a/k.wav",
            "questioned_speaker": "1",
            "known_speaker": "2",
            "score": "-3.5",
            "log10_lr": "-0.25",
        }
    ]


def test_a_table_from_a_german_spreadsheet_gives_the_same_trials(tmp_path):
    text = "Ergebnisse\r\n\r\nLog10(LR);Known Speaker;Questioned speaker\r\n"
    text += "1,234;007;007\r\n;;\r\n−0,5;7;007"
    (tmp_path / "t.csv").write_bytes(text.encode("utf-8-sig"))
    trials = read_trials(tmp_path / "t.csv")
    assert trials.log10_lr.tolist() == [1.234, -0.5]
    assert trials.same.tolist() == [True, False]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no trials"),
        ("a,a,1\na,b,inf", 'row 3: log10_lr "inf" is not a finite number'),
        ("a,,1", "row 2: known_speaker is empty"),
        ("a,a,1,5", "decimal comma"),
        ("a,a,1\na,A,1", 'row 3: known_speaker "A" is also written "a"'),
        ("1,1,1\nTotal,1,1", 'row 3: "Total" is not a trial'),
        ("a" * 300 + ",b,1", "longer than 200"),
    ],
)
def test_a_bad_row_is_named(rows, cause):
    with pytest.raises(Refusal, match=cause):
        parse_trials((HEADER + rows).encode())
