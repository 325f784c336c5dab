from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid as praatio

from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import parse_annotation, read_annotation
from voicecase.formats.annotations.audacity import write_audacity
from voicecase.formats.annotations.rttm import write_rttm
from voicecase.formats.annotations.textgrid import write_textgrid

TURNS = (Segment(0.5, 1.25, "Łukasz"), Segment(2, 3.5, "B"))
GRID = write_textgrid({"turns": TURNS}, 4)
LABELS = "0.5\t1.25\tŁukasz\n2\t3.5\tB\n"
RTTM = """SPEAKER call 1 0.5 0.75 <NA> <NA> Łukasz <NA> <NA>
SPEAKER call 1 2 1.5 <NA> <NA> B <NA> <NA>
"""


def parsed(text, encoding="utf-8"):
    return parse_annotation(text.encode(encoding), "marks")


@st.composite
def segments(draw, labels):
    times = sorted(draw(st.sets(st.integers(0, 43_200_000), min_size=2, max_size=10)))
    pairs = zip(times[::2], times[1::2], strict=False)
    return tuple(Segment(start / 1000, end / 1000, draw(labels)) for start, end in pairs)


TEXTS = st.text('ab 12"!=<>[],;\\ɑ语', min_size=1).map(str.strip).filter(bool)


@given(st.dictionaries(TEXTS, segments(TEXTS), min_size=1, max_size=3))
def test_a_textgrid_round_trips(tiers):
    assert parsed(write_textgrid(tiers, 43_200)) == tiers


@given(segments(TEXTS))
def test_audacity_labels_round_trip(labels):
    assert parsed(write_audacity(labels)) == {"labels": labels}


@given(segments(st.just("speech")))
def test_rttm_round_trips(turns):
    assert parsed(write_rttm("a call", 1, turns, ())) == {"a_call": turns}


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_praatio_reads_ours_and_we_read_its(tmp_path, form, encoding):
    (path := tmp_path / "a.TextGrid").write_text(GRID, "utf-8")
    grid = praatio.openTextgrid(str(path), includeEmptyIntervals=False)
    grid.addTier(praatio.PointTier("clicks", [(1.0, "x")], 0, 4), 0)
    grid.save(str(path), form, includeBlankSpaces=True)
    assert parsed(path.read_text("utf-8").replace("\n", "\r\n"), encoding) == {"turns": TURNS}


def test_real_phone_labels_agree_with_praatio(shared):
    path = shared / "speech/phones/116-288045.TextGrid"
    expected = praatio.openTextgrid(str(path), includeEmptyIntervals=False).getTier("phones")
    assert read_annotation(path)["phones"] == tuple(Segment(*each) for each in expected.entries)


def test_overlapping_segments_go_on_further_tiers():
    text = write_textgrid({"phones": (Segment(0, 2, "a"), Segment(1, 3, "b"))}, 3)
    assert parsed(text) == {"phones": (Segment(0, 2, "a"),), "phones 2": (Segment(1, 3, "b"),)}


@pytest.mark.parametrize(
    "text",
    [
        LABELS.replace(".", ","),
        LABELS.replace("\t", "  "),
        LABELS.replace("\t", ","),
        LABELS.replace("\t", ";").replace(".", ","),
        "Call of 3 May\n\nStart\tEnd\tLabel\n" + LABELS.replace("\n", "\r\n\t\t\r\n"),
        "2\t3.5\tB\n\\\t100.0\t3000.0\n1.0\t1.0\ta point\n0.5\t1.25\tŁukasz",
        LABELS.replace("0.5", "０.５").replace("B", "B\0"),
        RTTM,
        ";; a comment\nSPKR-INFO call 1 <NA> <NA> <NA> unknown B <NA> <NA>\n\n" + RTTM,
        RTTM.replace(" ", "\t").replace("SPEAKER", "speaker").replace(".", ","),
    ],
)
def test_files_as_people_save_them(text):
    assert list(parsed(text).values()) == [TURNS]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Dear colleague", "not a Praat TextGrid, or a file of ELAN"),
        ("ooBinaryFile\x08TextGrid", "Save as text file"),
        (GRID[:-60], "ends in the middle of tier “turns”, interval"),
        (GRID.replace("size = 5", "size = 2"), "more tiers or intervals than it declares"),
        (GRID.replace('"TextGrid"', '"Pitch"'), "Praat Pitch file"),
        (LABELS + "5\t4\tC", "line 3: it ends at 4 s, before its start"),
        (LABELS + "5\tnan\tC", "line 3: “nan” is not a time"),
        ("0:71.5\t1:12\tA\n" + LABELS, "line 1: “0:71.5” is not a time"),
        ("n/a\t0.2\tA\n" + LABELS, "line 1: “n/a” is not a time"),
        ("\t0.2\tA\n" + LABELS, "line 1: “” is not a time"),
        ("0.1\t?\tA\n" + LABELS, "line 1: “\\?” is not a time"),
        ("x" + RTTM, "line 1: “xSPEAKER” is not a type"),
        ("0,5,1,25,A", "commas stand both in and between"),
        (RTTM + "SPEAKER call 1 4", "line 3: an RTTM line needs at least 8 fields"),
        (RTTM + "SPEAKR call 1 4 1 <NA> <NA> B <NA> <NA>", "line 3: “SPEAKR” is not a type"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=f"^marks: .*{cause}"):
        parsed(text)


@given(st.sampled_from([GRID, LABELS, RTTM]), st.data())
def test_mangled_files_are_read_or_refused(text, data):
    for _ in range(5):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(st.text('"\t\n ,;.-e19\0', max_size=3)) + text[start + 2 :]
        with suppress(Refusal):
            for tier in parsed(text).values():
                assert all(0 <= each.start_s < each.end_s for each in tier)
