import pytest

from tests.reports.samples import sample_case, word_text
from voicecase.reports.case import case_document
from voicecase.reports.document import Imprint
from voicecase.reports.own_text import blocks_of
from voicecase.reports.word import document_docx
from voicecase.reports.wording import told_apart


def texts(part):
    if isinstance(part, str):
        yield " ".join(part.translate(dict.fromkeys(range(0x2066, 0x206A))).split())
    elif isinstance(part, dict):
        shown = ("title", "text", "label", "value", "rows", "items", "blocks", "columns", "name")
        yield from texts([part[name] for name in shown if name in part])
    else:
        for each in part:
            yield from texts(each)


def test_a_word_copy_has_every_word_of_the_document():
    case = sample_case(remarks="A bell \x07 cannot stand in XML.")
    document = case_document(case, Imprint(identifier="R-1", draft=True))
    copy, whole = word_text(document_docx(document)), document.model_dump()
    lacking = [t for t in texts([whole["facts"], whole["sections"]]) if t not in copy]
    assert lacking == [case.remarks]
    assert "cannot stand in XML" in copy and "EDITABLE COPY" in copy and "DRAFT" in copy


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("One.\r\n\r\nTwo,\nstill two.", ["paragraph", "paragraph"]),
        ("Heard:\n- a\n* b\nThen more.", ["paragraph", "bullets", "paragraph"]),
        ("1. a\n2) b", ["bullets"]),
        ("5. March was the day.", ["paragraph"]),
        ("-3 dB was the level.", ["paragraph"]),
        (" \n\n ", []),
    ],
)
def test_typed_text_becomes_paragraphs_and_lists(text, kinds):
    assert [block.kind for block in blocks_of(text)] == kinds


def test_a_legend_tells_long_names_apart():
    names = [f"Intercept of line 4471, call {n}, as exported on Monday.wav" for n in (1, 2)]
    short = told_apart([*names, names[0]])
    assert len(set(short)) == 3 and max(map(len, short)) < 40
