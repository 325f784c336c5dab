import csv
import datetime
import io
import re
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.errors import Refusal
from voicecase.formats.tables import workbook
from voicecase.formats.tables.reading import clean, parse_table, read_table, write_csv

CLEAN = [["a.wav", "007"], ["b, é.wav", "7"]]


def cells(data):
    table = parse_table(data.encode() if isinstance(data, str) else data, ["file", "speaker"], "t")
    places = [table.columns.index(column) for column in ("file", "speaker")]
    return [[row[place] for place in places] for _, row in table.rows]


def xlsx(*sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        'file,speaker\na.wav,007\n"b, é.wav",7',
        "\ufefffile;speaker\r\na.wav;007\r\nb, é.wav;7\r\n",
        "FILE\tSpeaker \ra.wav\t 007\u00a0\rb, e\u0301.wav\t7\r",
        "sep=;\nOur corpus, 2024\n\n;\nspeaker;file;\n007;a.wav;\n;;\n  \n7;b, é.wav;\n;;\n",
        '"file";"speaker"\n"a.wav";"007"\n"b, é.wav";"7"\n',
        ',file,speaker\n0, a.wav, 007\n1, "b, é.wav", 7\n',
        "file|speaker|note\na.wav|007\nfile|speaker|note\nb, é.wav|7|x",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert cells(text) == CLEAN


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    table = parse_table(b'Title\n\nfile,speaker\n"a\nb",1\n\nc,2\n', ["file"], "t")
    assert [number for number, _ in table.rows] == [4, 6]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no table"),
        (b"Title\nfile;talker\na;1", r'no column "speaker" \(it has: file, talker\)'),
        (b"file,speaker,Speaker\n", '2 columns named "speaker"'),
        (b'file,speaker\na,1\n"b,2\nc,3\n', "row 3: a quotation mark"),
        (b"file,speaker\na,1,5\n", 'row 2: "5" stands beyond the last column'),
        ("file,speaker\né,1".encode("cp1252"), "CSV UTF-8"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"file,speaker," + b",".join(b"c%d" % n for n in range(300)), "200 columns"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        cells(data)


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match="cannot be read"):
        read_table(tmp_path / "none.csv", ["file"])
    (tmp_path / "big.csv").write_bytes(b"x" * (2 << 20))
    with pytest.raises(Refusal, match="larger than 1 MB"):
        read_table(tmp_path / "big.csv", ["file"], max_bytes=1 << 20)


def test_a_workbook_gives_what_its_cells_show():
    def pad(book):
        book.worksheets[1]["B4"].number_format = "000"

    rows = [["Our corpus"], [], ["File", "Speaker"], ["a.wav", 7], ["b, é.wav", 7.0]]
    assert cells(xlsx([["Notes"]], rows, change=pad)) == CLEAN
    dated = xlsx([["file", "speaker"], ["a", datetime.date(2024, 2, 1)]])
    assert cells(dated) == [["a", "2024-02-01"]]


def test_a_merged_cell_holds_for_each_of_its_rows():
    rows = [["file", "speaker"], ["a", "Ann"], ["b"], ["c"]]
    merged = xlsx(rows, change=lambda book: book.active.merge_cells("B2:B3"))
    assert cells(merged) == [["a", "Ann"], ["b", "Ann"], ["c", ""]]


def test_a_second_sheet_of_rows_is_not_dropped_silently():
    with pytest.raises(Refusal, match="several sheets"):
        cells(xlsx([["file", "speaker"], ["a", 1]], [["file", "speaker"], ["b", 2]]))


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    data = io.BytesIO(xlsx([["file", "speaker"]]))
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2 << 20))
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(Refusal, match="unpacks to more than 1 MB"):
        cells(data.getvalue())


TEXTS = st.text(st.sampled_from("=+-@'\",;\t\r\n a7é张م")) | st.text()


@given(st.lists(TEXTS.map(clean).filter(bool), max_size=8))
def test_written_text_is_no_formula_and_reads_back(texts):
    data = write_csv(["file", "speaker"], [[text, "x"] for text in texts])
    assert cells(data) == [[text, "x"] for text in texts]
    for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")):
        assert not row[0].lstrip().startswith(("=", "+", "-", "@"))


def test_numbers_are_written_as_numbers():
    assert write_csv(["a", "b", "c"], [[-1.5, "-1.5", None]]) == b"a,b,c\r\n-1.5,'-1.5,\r\n"


@given(
    st.sampled_from([b"", b"file,speaker\n", b"PK\x03\x04"]), st.binary() | TEXTS.map(str.encode)
)
def test_any_bytes_are_read_or_refused(start, rest):
    try:
        rows = cells(start + rest)
    except Refusal as refusal:
        assert str(refusal).startswith("t")
    else:
        assert all(len(row) == 2 for row in rows)


def test_a_row_of_millions_of_empty_cells_is_refused_before_it_is_built():
    openpyxl.Workbook().save(plain := io.BytesIO())
    with (
        zipfile.ZipFile(plain) as source,
        zipfile.ZipFile(swollen := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            row = b"<sheetData><row>" + b"<c/>" * 3_000_000 + b"</row></sheetData>"
            target.writestr(
                name, re.sub(rb"<sheetData ?(/>|></sheetData>)", row, source.read(name))
            )
    tracemalloc.start()
    with pytest.raises(Refusal, match="far more cells in one row"):
        parse_table(swollen.getvalue(), ["file"], "a.xlsx")
    with pytest.raises(Refusal, match="row 2: a row may hold"):
        list(parse_table(b"file,a\n" + b"," * 3_000_000, ["file"], "a.csv").rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 << 20
