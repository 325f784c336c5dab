import io
import subprocess
import unicodedata

import pytest
from PIL import Image
from pypdf import PdfReader

from tests.reports.samples import ARABIC, CHINESE, MARKUP, POLISH, pages
from voicecase.reports.document import Document, Imprint, bullets, facts, section, table
from voicecase.reports.pdf import document_pdf


def everywhere(text, **imprint):
    """A document with the text in every kind of place, over several pages."""
    blocks = (text, facts((text, text)), bullets([text]), table([text], [[text]] * 70))
    return Document(
        title="Report",
        subtitle=text,
        imprint=Imprint(**{"laboratory": text, "identifier": "R-77"} | imprint),
        sections=[section(text, *blocks)],
    )


def fonts_of(pdf):
    resources = (page["/Resources"]["/Font"] for page in PdfReader(io.BytesIO(pdf)).pages)
    return {font.get_object()["/BaseFont"] for each in resources for font in each.values()}


def test_every_page_has_the_laboratory_logo_id_number_and_marks():
    logo = io.BytesIO()
    Image.new("RGBA", (30, 10), "navy").save(logo, "PNG")
    document = everywhere("Text", laboratory="Voice Unit", draft=True, synthetic=True)
    pdf = document_pdf(document, logo.getvalue())

    texts = pages(pdf)
    assert len(texts) > 1
    for number, text in enumerate(texts, 1):
        for words in ("Voice Unit", "R-77", "DRAFT: not approved", "SYNTHETIC VOICES"):
            assert words in text
        assert f"Page {number} of {len(texts)}" in text
    assert all(len(page.images) == 1 for page in PdfReader(io.BytesIO(pdf)).pages)


def test_a_final_document_is_pdf_a_without_marks():
    pdf = document_pdf(everywhere("Text"))
    assert not any("DRAFT" in text or "SYNTHETIC" in text for text in pages(pdf))
    root = PdfReader(io.BytesIO(pdf)).root_object
    assert b"<pdfaid:part>2</pdfaid:part>" in root["/Metadata"].get_data()
    assert root["/OutputIntents"][0].get_object()["/S"] == "/GTS_PDFA1"


@pytest.mark.parametrize("text", [CHINESE, POLISH, MARKUP, "Ελένη Жанна さくら 김민준"])
def test_text_is_printed_as_it_was_typed(text):
    pdf = document_pdf(everywhere(text))
    assert " ".join(pages(pdf)).count(text) >= 77
    assert all(any(f in name for f in ("Libertinus", "DejaVu", "CJK")) for name in fonts_of(pdf))


def test_arabic_runs_from_right_to_left_in_a_font_of_ours():
    pdf = document_pdf(everywhere(ARABIC))
    read = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    assert unicodedata.normalize("NFKC", read.stdout.decode()).count(ARABIC) >= 70
    assert any("DejaVu" in name for name in fonts_of(pdf))


def test_a_character_that_no_font_has_is_spelt_out_and_explained():
    text = " ".join(pages(document_pdf(everywhere(f"A\U0010fffdB \x07 {CHINESE}"))))
    assert f"A[U+10FFFD]B [U+0007] {CHINESE}" in text
    assert "Characters that could not be printed" in text


@pytest.mark.parametrize("unseen", ["\u200b", "\u202e", "\ufeff", "\u00ad", "\u0600", "\r\n\t"])
def test_invisible_characters_do_not_stop_a_report(unseen):
    assert "Page 1 of" in pages(document_pdf(everywhere(f"{unseen}a{unseen}b")))[0]


def test_nothing_of_a_long_cell_or_word_runs_off_the_page():
    cell = " ".join(f"w{n}" for n in range(2500))
    blocks = (table(["Head", "Other"], [[cell, "y" * 400]]), facts(("Label", cell)))
    document = Document(title="Report", imprint=Imprint(), sections=[section("Long", *blocks)])
    read = subprocess.run(
        ["pdftotext", "-", "-"], input=document_pdf(document), capture_output=True, check=True
    )
    assert read.stdout.count(b"w2499") == 2
    assert read.stdout.count(b"y") == 400
