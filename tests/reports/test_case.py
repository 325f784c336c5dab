import re

from tests.reports.samples import CHINESE, MARKUP, NOON, POLISH, pages, sample_case
from voicecase.engine.evidence.verbal import VerbalScale, format_lr
from voicecase.reports.case import as_issued, case_document
from voicecase.reports.case_facts import Amendment, Outcome
from voicecase.reports.document import Imprint
from voicecase.reports.pdf import document_pdf
from voicecase.reports.wording import Step

DRAFT = Imprint(laboratory="Voice Unit", identifier="R-1", draft=True)


def words(case):
    return case_document(case, DRAFT).model_dump_json()


def with_basis(**changes):
    return sample_case(bases=[sample_case().bases[0].model_copy(update=changes)])


def test_the_report_holds_what_a_court_asks_for():
    case = sample_case()
    text = " ".join(pages(document_pdf(case_document(case, DRAFT))))
    low, high = map(format_lr, case.bases[0].outcomes[0].comparison.bounds)
    for expected in (
        f"Likelihood ratio: {high} The evidence is {high} times as probable",
        "moderate support",
        f"ratios from {low} to {high}, and this one was capped",
        f"{high} 1,600",
        *case.propositions[0],
        f"{CHINESE}.wav",
        f"{'ab' * 16} {'ab' * 16}",
        "2 stretches: 0:01.50",
        "15.0 s of speech",
        "trials of two different speakers",
        case.judgement,
        "Enzinger",
        "End of report R-1",
        "The questioned recording was cut to 15 s.",
        "the validation data are read speech",
        "Likelihood ratio 0.31",
        "3 analyses in other cases",
        f"Received from {POLISH}.",
        MARKUP,
        f"Opened the case {POLISH} 5 March 2026, 12:00 UTC",
    ):
        assert expected in text
    assert not re.search(r"\bmatch|posterior|identified as|probably", text, re.IGNORECASE)


def test_the_ratio_is_marked_on_the_tippett_plot():
    case = sample_case()
    (figure,) = case_document(case, DRAFT).figures()
    assert figure.marks[-1].value == case.bases[0].outcomes[0].comparison.log10_lr


def test_the_words_are_the_laboratorys():
    scale = VerbalScale(bands=[{"from_lr": 3, "words": "limited"}])
    text = words(sample_case(scale=scale))
    assert "This is limited support" in text
    assert "moderate" not in text.lower()


def test_a_doubtful_validation_is_declared_in_the_conclusion():
    [own] = sample_case().bases[0].validations
    doubtful = {
        "result": own.result.model_copy(update={"verdict": "needs_reason"}),
        "context": own.context.model_copy(update={"acceptance_reason": "No better data exist."}),
    }
    case = with_basis(validations=[own.model_copy(update=doubtful)])
    assert "No better data exist." in case_document(case, DRAFT).sections[0].model_dump_json()


def test_a_refused_exhibit_gets_its_reason_and_no_ratio():
    refused = Outcome(questioned=["b.wav"], known=["k.wav"], comparison=None, refusal="A tone.")
    case = with_basis(outcomes=(*sample_case().bases[0].outcomes, refused))
    document = case_document(case, DRAFT)
    assert document.sections[0].blocks[1].rows[0][-1] == "None: not evaluated"
    assert "A tone." in document.model_dump_json()


def test_no_evaluation_still_lists_the_exhibits_and_every_analysis():
    text = words(sample_case(bases=[], no_evaluation_reason="Two people speak at once."))
    for expected in ("No evaluation was possible", "Two people speak", "ab" * 16, "ratio 0.31"):
        assert expected in text
    assert "times as probable" not in text


def test_an_amendment_names_what_it_replaces():
    case = sample_case(amendment=Amendment(replaces="R-0", reason="A date was wrong."))
    assert {"R-0", "A date was wrong."} < {fact.value for fact in case_document(case, DRAFT).facts}


def test_issuing_adds_the_approval_and_changes_nothing_else():
    draft = case_document(sample_case(), DRAFT)
    issued = as_issued(draft, Step(action="Approved", person="Reviewer", at=NOON))
    assert not issued.imprint.draft
    assert issued.facts[:-1] == draft.facts
    changed = [new for new, old in zip(issued.sections, draft.sections, strict=True) if new != old]
    assert [each.title for each in changed] == ["Signatures", "Who did and checked what"]
    assert [each.name for each in changed[0].blocks[1].people] == [POLISH, "Reviewer"]
    *earlier, approval = issued.sections[-1].blocks[0].rows
    assert tuple(earlier) == draft.sections[-1].blocks[0].rows
    assert approval == ("Approved", "Reviewer", "5 March 2026, 12:00 UTC")
