import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.formats.tables.formant_table import read_formant_table

HEADER = "time_s,f2_hz,f3_hz\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "call.csv"

    def read(text):
        path.write_text(text, encoding="utf-8")
        return read_formant_table(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "1.25,1200.5,2500\n1.5,1300,2600\n",
        "\ufeffMeasured in May\n\nF3 (Hz);Note;Time (s);F2 (Hz)\n"
        "2600;;1,5;1300\n;;;\n2500;x;1,25;1200,5",
        "frame\ttime(s)\tF1(Hz)\tF2(Hz)\tF3(Hz)\n1\t1.25\t700\t1200.5\t2500\n"
        "2\t1.3\t700\t1250\t--undefined--\n3\t1.5\t--undefined--\t1300\t2600\n",
        HEADER + "1.25,1200.5,2500\n1.3,NA,\n1.5,1300,2600\n1.50,1300,2600\n",
    ],
)
def test_reads_tables_as_people_and_praat_save_them(read, text):
    table = read(text)
    assert table.times_s.tolist() == [1.25, 1.5]
    assert table.formants_hz.tolist() == [[1200.5, 2500], [1300, 2600]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time_s,f1_hz,f2_hz\n1,500,1500", 'no column "f3_hz"'),
        (HEADER + "1,,", "no row with both"),
        (HEADER + ",1200,2500", "row 2: time_s is empty"),
        (HEADER + "1,high,2500", 'row 2: f2_hz "high"'),
        (HEADER + "1,1.2,2.5", "must be in Hz"),
        (HEADER + "1,2500,1200", "F2 the lower"),
        (HEADER + "1,1200,2500\n1,1300,2500", "row 3: row 2 has other formants"),
    ],
)
def test_names_what_is_wrong(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


@given(st.permutations(range(30)))
def test_rows_in_any_order_follow_the_marked_speech(read, order):
    table = read(HEADER + "".join(f"{n / 10},{1000 + n},2500\n" for n in order))
    joined = table.joined([Segment(2, 2.2), Segment(0.5, 0.65)])
    assert joined.times_s == pytest.approx([0, 0.1, 0.15, 0.25, 0.35])
    assert np.array_equal(joined.formants_hz[:, 0], [1005, 1006, 1020, 1021, 1022])
    assert repr(joined) != repr(table)
