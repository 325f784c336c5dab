"""The case report: what was asked, what was examined, what was found, and who checked it."""

from collections.abc import Iterator

from voicecase.reports import case_results
from voicecase.reports.case_facts import CaseFacts, ExhibitFacts
from voicecase.reports.case_findings import MEANING, findings, reservations
from voicecase.reports.document import (
    Block,
    Column,
    Document,
    Fact,
    Finding,
    Imprint,
    Section,
    Table,
    fact_rows,
    facts,
    section,
    subheading,
    table,
    warning,
)
from voicecase.reports.wording import Step, clock, counted, history_table, isolated, when

NO_EVALUATION = (
    "No likelihood ratio is reported. This report supports neither proposition, and nothing should "
    "be inferred from it about who was speaking."
)
PROPOSITIONS = (
    "The recordings were considered under two propositions. The questioned recording is the one "
    "whose speaker is in dispute. The known recording is one whose speaker is not."
)
EACH_COMPARISON = (
    "Each comparison has the pair of propositions that names its two speakers, for its own "
    "recordings alone. It does not assume that the other questioned recordings hold the same voice."
)
NO_SUSPECT = (
    "The recordings were considered under two propositions. Both speakers of a comparison with no "
    "suspect are questioned: the result says nothing of who either is. Where this report speaks of "
    "the known side, it means the second of them."
)
POPULATION = (
    "The relevant population is the set of people who might have been speaking, if the two "
    "speakers are not the same. "
    "Any result depends on that choice. If it or the propositions change, the "
    "evidence must be evaluated again."
)
EXHIBITS = (
    "Each file was kept exactly as it was received. Its SHA-256 hash identifies it, since any "
    "change to the file would change the hash. Times are minutes and seconds from its start."
)


def case_document(case: CaseFacts, imprint: Imprint) -> Document:
    sections = [
        _conclusion(case),
        section("Background", *_paragraphs(case.background)),
        _propositions(case),
        section(
            "Exhibits",
            EXHIBITS if case.exhibits else "The case holds no recording.",
            *(block for exhibit in case.exhibits for block in _exhibit(exhibit)),
        ),
        *(case_results.sections(case) if case.bases else ()),
        _others(case),
        section("Practitioner's remarks", *_paragraphs(case.remarks)),
        section("Who did and checked what", history_table(case.history)),
    ]
    amendment = case.amendment
    return Document(
        title="Case report",
        subtitle="Forensic voice comparison",
        imprint=imprint,
        facts=fact_rows(
            ("Case", case.reference),
            ("Title", case.title),
            ("Report", imprint.identifier),
            ("Amends and replaces", amendment.replaces if amendment else ""),
            ("Reason for amending", amendment.reason if amendment else ""),
        ),
        sections=tuple(part for part in sections if part.blocks),
    )


def as_issued(draft: Document, approval: Step) -> Document:
    """The draft that was reviewed, without its draft mark and with its approval. Nothing else."""
    *sections, last = draft.sections
    record, row = last.blocks[-1], history_table([approval])
    assert isinstance(record, Table) and row, "a report ends with its table of who did what"
    record = record.model_copy(update={"rows": record.rows + row.rows})
    issue = f"{when(approval.at)}, on approval by {isolated(approval.person)}"
    return draft.model_copy(
        update={
            "imprint": draft.imprint.model_copy(update={"draft": False}),
            "facts": (*draft.facts, Fact(label="Issued", value=issue)),
            "sections": (
                *sections,
                last.model_copy(update={"blocks": (*last.blocks[:-1], record)}),
            ),
        }
    )


def _paragraphs(text: str) -> list[str]:
    return [paragraph.strip() for paragraph in text.replace("\r\n", "\n").split("\n\n")]


def _conclusion(case: CaseFacts) -> Section:
    if case.bases:
        cautions = dict.fromkeys(caution for basis in case.bases for caution in basis.cautions)
        return section(
            "Conclusion",
            *findings(case),
            *(basis.search for basis in case.bases),
            *map(warning, cautions),
            *map(warning, reservations(case)),
            MEANING,
        )
    return section(
        "Conclusion",
        Finding(label="Result", value="No evaluation was possible", text=NO_EVALUATION),
        subheading("Reason"),
        *_paragraphs(case.no_evaluation_reason),
    )


def _propositions(case: CaseFacts) -> Section:
    several = any(basis.outcomes[1:] for basis in case.bases)
    return section(
        "Propositions",
        PROPOSITIONS if case.suspects else NO_SUSPECT,
        EACH_COMPARISON if several else None,
        *(
            facts(("Same speaker", same), ("Different speakers", different))
            for same, different in case.propositions
        ),
        facts(("Relevant population", case.relevant_population)),
        POPULATION,
    )


def _exhibit(exhibit: ExhibitFacts) -> Iterator[Block | None]:
    marked = "None marked" if exhibit.regions == () else "The whole recording"
    if exhibit.regions:
        total_s = sum(region.duration_s for region in exhibit.regions)
        times = (f"{clock(r.start_s)}–{clock(r.end_s)}" for r in exhibit.regions)
        marked = f"{total_s:.1f} s in {counted(len(exhibit.regions), 'stretch', 'stretches')}: "
        marked += ", ".join(times)
    yield subheading(f"{exhibit.side.capitalize()}: {isolated(exhibit.name)}")
    yield facts(
        Fact(label="SHA-256", value=exhibit.sha256, code=True),
        *exhibit.details,
        ("Channel", str(exhibit.channel or "")),
        ("Marked speech", marked),
    )


def _others(case: CaseFacts) -> Section:
    here = (
        "Every analysis is kept. These are all the others that were started in this case, whatever "
        "their outcome. The conclusion does not rest on them."
        if case.others
        else f"No {'other ' if case.bases else ''}analysis was started in this case."
    )
    elsewhere = (
        f"{counted(case.in_other_cases, 'analysis', 'analyses')} in other cases of this laboratory "
        "also used one or more of these exhibits."
        if case.in_other_cases
        else "No analysis in any other case of this laboratory used these exhibits."
    )
    columns = (
        Column(label="No.", share=0.5),
        Column(label="Started", share=2),
        Column(label="Exhibits and method", share=3),
        Column(label="Outcome", share=3),
    )
    rows = (
        (
            str(other.number),
            f"{isolated(other.started.person)}\n{when(other.started.at)}",
            other.method,
            other.outcome,
        )
        for other in case.others
    )
    return section("Other analyses of these exhibits", here, table(columns, rows), elsewhere)
