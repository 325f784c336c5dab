import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.errors import Refusal
from voicecase.formats.tables.manifest import REQUIRED, parse_manifest, read_manifest
from voicecase.formats.tables.reading import parse_table, write_csv


def parse(text):
    return parse_manifest(parse_table(text.encode(), REQUIRED, "m.csv"))


def test_columns_become_fields_and_attributes():
    entries, problems = parse(
        "File;Speaker;Session;Condition;Channel;Date;Age Group;Sex\n"
        "a.wav;007;01;Known;right;31.01.2024;20-30;F\n"
        "b.wav;7;1;;;;;f\n"
    )
    first, second = entries
    assert not problems
    assert (first.speaker, first.session, first.condition, first.channel) == (
        "007",
        "01",
        "known",
        2,
    )
    assert first.attributes == {"date": "2024-01-31", "age_group": "20-30", "sex": "F"}
    assert (second.speaker, second.condition, second.channel) == ("7", None, None)
    assert second.attributes == {"sex": "F"}


def test_every_problem_is_listed_by_row():
    entries, problems = parse(
        "file,speaker,session,condition,channel,date\n"
        "a.wav,Ann,s1\n"
        "b.wav,Ann,,phone,0,01/02/2024\n"
        "a.wav,Bob,s1\n"
        "c.wav,ann,s2\n"
        "d.wav,#N/A,s1\n"
        "e.wav,Ann,s1\n"
        "f.wav,Ann,S1\n"
        "Total\n"
    )
    assert [entry.row for entry in entries] == [7]
    expected = [
        (2, 'file "a.wav" is also listed in row 4, under another speaker'),
        (3, 'channel "0"'),
        (3, 'condition "phone"'),
        (3, 'date "01/02/2024" could have the day or the month first'),
        (3, "session is empty"),
        (4, 'file "a.wav" is already listed in row 2'),
        (5, 'speaker "ann" is also written "Ann"'),
        (6, 'speaker "#N/A"'),
        (8, 'session "S1" is also written "s1"'),
        (9, '"Total" has neither speaker nor session'),
    ]
    for problem, (row, start) in zip(problems, expected, strict=True):
        assert (problem.row, problem.message[: len(start)]) == (row, start)


@given(
    st.lists(
        st.lists(st.text(max_size=12) | st.sampled_from(["1", "known"]), min_size=7, max_size=7)
    )
)
def test_every_row_is_an_entry_or_has_a_problem(rows):
    columns = [*REQUIRED, "condition", "channel", "date", "note"]
    data = write_csv(columns, [["a", "b", "c", "", "", "", ""], *rows])
    entries, problems = parse_manifest(parse_table(data, REQUIRED, "m"))
    good, bad = {entry.row for entry in entries}, {problem.row for problem in problems}
    assert not good & bad
    assert good | bad == {number for number, _ in parse_table(data, REQUIRED, "m").rows}


@pytest.fixture
def folder(tmp_path):
    for name in ("corpus/audio/a.wav", "corpus/audio/e\u0301.wav", "elsewhere/b.wav"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("audio/a.wav", "corpus/audio/a.wav"),
        (r".\Audio\A.WAV", "corpus/audio/a.wav"),
        (r"D:\Data\corpus\audio\a.wav", "corpus/audio/a.wav"),
        ("audio/é.wav", "corpus/audio/e\u0301.wav"),
        ("../elsewhere/b.wav", "elsewhere/b.wav"),
        ("{}/elsewhere/b.wav", "elsewhere/b.wav"),
    ],
)
def test_a_local_manifest_finds_its_files(folder, typed, found):
    manifest = folder / "corpus/m.csv"
    manifest.write_text(f"file,speaker,session\n{typed.format(folder)},1,1", encoding="utf-8")
    (row,) = read_manifest(manifest)
    assert row.path.samefile(folder / found)
    assert row.file == typed.format(folder)


def test_missing_files_are_refused_by_row(folder):
    manifest = folder / "corpus/m.csv"
    manifest.write_text("file,speaker,session\n" + "".join(f"{n}.wav,1,1\n" for n in range(8)))
    with pytest.raises(Refusal, match=r'(?s)row 2: "0.wav" was not found.*and 3 more'):
        read_manifest(manifest)


def test_one_speaker_has_one_sex():
    entries, problems = parse("file,speaker,session,Sex\na,x,1,M\nb,x,2,F\nc,y,1,f\nd,y,2,F\n")
    assert [entry.speaker for entry in entries] == ["y", "y"]
    assert [(each.row, 'the sex "F" and "M"' in each.message) for each in problems] == [
        (2, True),
        (3, True),
    ]


def test_a_bare_name_finds_its_file_in_a_subfolder(tmp_path):
    for name in ("audio/2024/A.wav", "audio/b.wav", "more/b.wav"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "m.csv").write_text("file,speaker,session\na.wav,x,1")
    assert read_manifest(tmp_path / "m.csv")[0].path == tmp_path / "audio/2024/A.wav"
    (tmp_path / "m.csv").write_text("file,speaker,session\nb.wav,x,1")
    with pytest.raises(Refusal, match=r"could mean audio/b\.wav or more/b\.wav"):
        read_manifest(tmp_path / "m.csv")
