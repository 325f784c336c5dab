"""Markings and tables that could be taken for another person's speech, from 0 to 9 s."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from voicecase import Recording
from voicecase.cli.main import app
from voicecase.engine.audio.segments import Segment, within, without
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import Tiers, choose_speech, parse_annotation, read_speech
from voicecase.formats.annotations.textgrid import write_textgrid
from voicecase.formats.tables.formant_table import read_formant_table
from voicecase.formats.tables.manifest_marks import read_marks
from voicecase.pipeline.inputs import manifest_recordings

SUSPECT, PHRASES = (Segment(9, 21),), (Segment(0.5, 2), Segment(3, 5))
EAF = """<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0">
<HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="a.wav" TIME_ORIGIN="1000"/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/>
<TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="8000"/><TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="20000"/>
<TIME_SLOT TIME_SLOT_ID="d" TIME_VALUE="6000"/></TIME_ORDER>
<TIER TIER_ID="default"/>
<TIER TIER_ID="officer"><ANNOTATION><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
<ANNOTATION_VALUE>Who is this?</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="suspect"><ANNOTATION><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="d" TIME_SLOT_REF2="c">
<ANNOTATION_VALUE/></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="English" PARENT_REF="officer"><ANNOTATION><REF_ANNOTATION/></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


@pytest.fixture
def folder(shared):
    return shared / "markings"


def chosen(text, **choice):
    return choose_speech(parse_annotation(text.encode(), "marks"), "marks", **choice)


@pytest.mark.parametrize(
    ("name", "label", "regions"),
    [
        ("space-in-recording-name.rttm", None, SUSPECT),
        ("overlap.rttm", "suspect", SUSPECT),
        ("mfa1-sp.TextGrid", "words", PHRASES),
        ("chronological.TextGrid", None, PHRASES),
        ("clock-times.txt", None, PHRASES),
        ("negative.TextGrid", None, (Segment(0, 2),)),
    ],
)
def test_a_marking_gives_its_speech(folder, name, label, regions):
    assert read_speech(folder / name, label=label).regions == regions


def test_what_is_shared_is_said_to_be_left_out(folder):
    call = Recording(folder / "call.wav", marking=folder / "overlap.rttm", label="suspect")
    assert call.warnings == ("call.wav: 9.0 s shared with “officer” was left out.",)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("empty-speech-tier.TextGrid", "tier “speech” marks nothing"),
        ("channel-2.rttm", "marks channel 2, not channel 1"),
    ],
)
def test_a_marking_is_refused(folder, name, cause):
    with pytest.raises(Refusal, match=cause):
        Recording(folder / "call-stereo.wav", 1, marking=folder / name)


@pytest.mark.parametrize("name", ["manifest-rttm.csv", "manifest-start-stop.csv"])
def test_a_manifest_gives_the_speakers_part(folder, name):
    assert manifest_recordings(folder / name)[0].regions == SUSPECT


def test_a_manifest_refuses_two_speakers(folder):
    with pytest.raises(Refusal, match="several labels: “officer”, “suspect”"):
        manifest_recordings(folder / "manifest-two-speakers.csv")


@pytest.mark.parametrize(
    ("columns", "cells", "cause"),
    [
        ("Start (s),End (s)", "9,21", None),
        ("start_ms,end_ms", "9000,21000", None),
        ("offset,duration", "9,12", None),
        ("segment_start,segment_end", "9,21", None),
        ("from,to", "9,21", "name the columns start and stop"),
        ("start_time,end_time", "10:05,10:20", "time of day"),
        ("begin,duration", "0:09,12", None),
        ("start,stop,annotation", "9,30,{}/overlap.rttm", "several labels"),
        ("start,stop,annotation", "0,21,{}/control.rttm", None),
        ("channel,annotation", "1,{}/channel-2.rttm", "marks channel 2"),
        ("start,stop", '"1,200","1,500"', "could mean 1.2 or 1200"),
        ("start,stop", "9,", "has no stop beside it"),
        ("start,stop", "21,9", "does not follow the start"),
        ("start,end", "2024-01-31,2024-02-01", "another name"),
    ],
)
def test_other_ways_to_give_a_rows_times(folder, tmp_path, columns, cells, cause):
    path = tmp_path / "m.csv"
    path.write_text(f"file,speaker,session,{columns}\n{folder}/call.wav,a,1,{cells.format(folder)}")
    if cause:
        with pytest.raises(Refusal, match=cause):
            manifest_recordings(path)
    else:
        assert manifest_recordings(path)[0].regions == SUSPECT


def test_praats_formant_listing(folder):
    assert len(read_formant_table(folder / "formant-listing.txt").times_s) == 8


def test_the_largest_float_is_no_ratio(folder):
    done = CliRunner().invoke(app, ["evaluate", str(folder / "trials-largest-float.csv")])
    assert "row 2" in str(done.exception) + done.output


@pytest.mark.parametrize(
    "text",
    [
        "SPEAKER call 2 of 3 1 0 9 <NA> <NA> the 1 <NA> <NA>\n"
        "SPEAKER call 2 of 3 1 9 12 <NA> <NA> the 2 <NA> <NA>",
        "SPEAKER c 1 0 9 <NA> <NA> the 1 <NA>\nSPEAKER c 1 9 12 <NA> <NA> the 2 0.95",
        "SPEAKER\tmy call\t1\t9\t12\t<NA>\t<NA>\tthe 2\t<NA>\t<NA>",
        "1\t0.0\t9.0\tthe 1\n2\t9.0\t21.0\tthe 2",
        "0,0.0,9.0,the 1\n1,9.0,21.0,the 2",
        "1;0,0;9,0;the 1\n2;9,0;21,0;the 2",
        "1 9.0 21.0 the 2",
        ",start,end,speaker\n4,0,9,the 1\n7,9,21,the 2",
        '"start","end","label"\n"1",0,9,"the 1"\n"2",9,21,"the 2"',
        "Call 7\n\nSpeaker;Start (ms);Duration (ms)\nthe 1;0;9000\nthe 2;9000;12000",
        "tmin\ttier\ttext\ttmax\n0\tturns\tthe 1\t9\n9\tturns\tthe 2\t21",
        "start,end,voice\n0,9,the 1\n9,21,the 2",
        "start\tend\n0\t9\tthe 1\n9\t21\tthe 2",
        "SPEAKER c 1 9 6 <NA> <NA> the 2 1 <NA>\nSPEAKER c 1 15 6 <NA> <NA> the 2 0.93 <NA>",
        "start end speaker\n0 9 the 1\n9 21 the 2",
        "0:00\t0:09\tthe 1\n0:09,0\t00:00:21\tthe 2",
    ],
)
def test_the_rest_of_their_kind(text):
    assert chosen(text, label="the 2").regions == SUSPECT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4\t0.0\t9.0\ta\n7\t9.0\t21.0\tb", "three numbers"),
        ("SPEAKER my call 1 9 12 x y suspect 0.5 0.5", "a space in a name"),
        ("0\t9\tofficer\n9\t21\tsp", "several labels"),
        ("0\t9\t19", "three numbers"),
        ("file,start,end,speaker\na,0,9,x\nb,9,21,x", "several tiers"),
        (EAF, "several tiers: “officer”, “suspect”"),
        (EAF[:-9], "XML is damaged"),
        (EAF.replace(' TIME_VALUE="0"', ""), "has no times"),
    ],
)
def test_doubt_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        chosen(text)


def test_an_elan_tier_is_a_speaker():
    choice = chosen(EAF, label="Suspect")
    assert (choice.regions, choice.notes) == (
        SUSPECT,
        ("2.0 s shared with “officer” was left out.",),
    )


def test_a_blank_tier_may_be_the_speakers():
    with pytest.raises(Refusal, match="several tiers: “suspect”, “officer”"):
        choose_speech(Tiers({"suspect": (), "officer": (Segment(0, 9, "x"),)}), "marks")


@pytest.mark.parametrize(
    ("officer", "kept"),
    [([(0, 19)], (19, 21)), ([(0, 12), (21, 21.3), (22, 22.3)], (12, 21)), ([(9.5, 21)], (9, 21))],
)
def test_another_tier_is_another_person_unless_it_has_the_same_times(officer, kept):
    tiers = {"a transcript": SUSPECT, "b transcript": tuple(Segment(*each) for each in officer)}
    assert choose_speech(Tiers(tiers), "marks", tier="a transcript").regions == (Segment(*kept),)


@pytest.mark.parametrize(
    ("tiers", "regions"),
    [
        ({"suspect transcript": [(9, 21, "x")], "officer": [(0, 9, "x")]}, None),
        ({"a": [(9, 9.2, "no"), (10, 10.2, "no"), (11, 21, "so")], "b": [(0, 9, "x")]}, None),
        ({"utterances": [(0, 9, "officer"), (9, 21, "suspect")]}, None),
        ({"phone call": [(9, 21, "x")]}, SUSPECT),
        (
            {"IPU": [(9, 15, "I was out"), (15, 21, "all of the day")], "phones": [(9, 9.1, "AY")]},
            SUSPECT,
        ),
    ],
)
def test_no_tier_of_a_manifests_annotation_is_passed_over(tmp_path, tiers, regions):
    segments = {name: [Segment(*each) for each in own] for name, own in tiers.items()}
    (path := tmp_path / "a.TextGrid").write_text(write_textgrid(segments, 21))
    if regions:
        assert read_marks(path).speech.regions == regions
    else:
        with pytest.raises(Refusal, match="has several"):
            read_marks(path)


def test_each_channel_has_its_own_speaker():
    text = "SPEAKER c 1 0 15 <NA> <NA> a <NA> <NA>\nSPEAKER c B 9 12 <NA> <NA> b <NA> <NA>"
    assert chosen(text, channel=2).regions == chosen(text, label="b").regions == SUSPECT


_segments = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 8))).map(
    lambda pairs: [Segment(start, start + length) for start, length in pairs]
)


@given(_segments, _segments)
def test_regions_subtract_as_sets_do(one, other):
    def seconds(segments):
        return {second for start, end, _ in segments for second in range(start, end)}

    assert seconds(without(one, other)) == seconds(one) - seconds(other)
    assert seconds(within(one, other)) == seconds(one) & seconds(other)
