"""The case report: what was asked, what was examined, what was found, and who checked it."""

from collections.abc import Mapping

from voicecase.reports import case_results
from voicecase.reports.case_conclusion import conclusion
from voicecase.reports.case_exhibits import exhibits_section, files_appendix
from voicecase.reports.case_facts import CaseFacts
from voicecase.reports.document import (
    Block,
    Column,
    Document,
    Fact,
    Imprint,
    Section,
    Signatory,
    Signatures,
    Table,
    appendix,
    fact_rows,
    facts,
    note,
    section,
    table,
)
from voicecase.reports.own_text import blocks_of
from voicecase.reports.wording import Step, counted, day, history_table, isolated, when

FIELDS = (
    "author",
    "qualifications",
    "laboratory",
    "address",
    "customer",
    "request",
    "case",
    "report",
)
"""What a laboratory's standing text can name."""
RECORD = "Who did and checked what"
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
SCOPE = (
    "The results relate only to the recordings that this report lists, as they were received. It "
    "should be reproduced only in full."
)


def case_document(case: CaseFacts, imprint: Imprint) -> Document:
    fields, standing, amendment = _fields(case, imprint), case.standing_text, case.amendment
    own = [each.section() for each in case.own_sections]
    sections = [
        conclusion(case),
        *(each.section(fields) for each in standing.opening),
        _request(case),
        _propositions(case),
        exhibits_section(case),
        *(case_results.sections(case) if case.bases else ()),
        _others(case),
        section("Practitioner's remarks", *blocks_of(case.remarks)),
        *(each for each in own if not each.appendix),
        *(each.section(fields) for each in standing.closing),
        _signatures(case),
        files_appendix(case),
        *(case_results.appendices(case) if case.bases else ()),
        appendix(RECORD, history_table(case.history)),
        *(each for each in own if each.appendix),
    ]
    commission = case.commission
    return Document(
        title="Case report: forensic voice comparison",
        imprint=imprint,
        facts=fact_rows(
            ("Case", f"{isolated(case.reference)}: {isolated(case.title)}"),
            (
                "Author",
                "\n".join(
                    filter(None, map(isolated, (commission.author, commission.qualifications)))
                ),
            ),
            ("Laboratory", _on_one_line(imprint.laboratory, imprint.address)),
            ("Customer", _on_one_line(commission.customer)),
            ("Report", imprint.identifier),
            ("Amends and replaces", amendment.replaces if amendment else ""),
            ("Reason for amending", amendment.reason if amendment else ""),
        ),
        sections=tuple(part for part in sections if part.blocks),
        end_mark=f"End of report {imprint.identifier}",
    )


def as_issued(draft: Document, approval: Step) -> Document:
    """The draft that was reviewed, without its draft mark and with its approval. Nothing else."""
    row = history_table([approval])
    reviewer = Signatory(
        role="Reviewed and authorised by", name=approval.person, detail=when(approval.at)
    )
    record = next(
        (each for each in draft.sections if each.title == RECORD and each.appendix),
        draft.sections[-1],
    )

    def approved(block: Block, within: Section) -> Block:
        if isinstance(block, Signatures):
            return Signatures(people=(*block.people, reviewer))
        if within is record and isinstance(block, Table) and row:
            return block.model_copy(update={"rows": block.rows + row.rows})
        return block

    issue = f"{when(approval.at)}, on approval by {isolated(approval.person)}"
    return draft.model_copy(
        update={
            "imprint": draft.imprint.model_copy(update={"draft": False}),
            "facts": (*draft.facts, Fact(label="Issued", value=issue)),
            "sections": tuple(
                own.model_copy(update={"blocks": tuple(approved(b, own) for b in own.blocks)})
                for own in draft.sections
            ),
        }
    )


def _on_one_line(*texts: str) -> str:
    lines = (line.strip(" ,") for text in texts for line in text.splitlines())
    return ", ".join(map(isolated, filter(None, lines)))


def _fields(case: CaseFacts, imprint: Imprint) -> Mapping[str, str]:
    own = case.commission
    values = (
        own.author,
        own.qualifications,
        imprint.laboratory,
        imprint.address,
        own.customer,
        own.request,
        case.reference,
        imprint.identifier,
    )
    return dict(zip(FIELDS, map(_on_one_line, values), strict=True))


def _request(case: CaseFacts) -> Section:
    own = case.commission
    return section(
        "Request and background",
        facts(
            ("Request", own.request),
            ("Recordings received", day(own.received_on) if own.received_on else ""),
            ("Examined", " to ".join(dict.fromkeys(map(day, own.examined or ())))),
        ),
        *blocks_of(case.background),
    )


def _propositions(case: CaseFacts) -> Section:
    several = any(basis.outcomes[1:] for basis in case.bases)
    return section(
        "Propositions",
        PROPOSITIONS if case.suspects else NO_SUSPECT,
        EACH_COMPARISON if several else None,
        table(("Same speaker", "Different speakers"), case.propositions),
        facts(("Relevant population", case.relevant_population)),
        POPULATION,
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


def _signatures(case: CaseFacts) -> Section:
    own, template = case.commission, case.standing_text.title
    return section(
        "Signatures",
        SCOPE,
        Signatures(people=(Signatory(role="Author", name=own.author, detail=own.qualifications),)),
        note(f"The standing text is the laboratory's template {isolated(template)}.")
        if template
        else None,
    )
