"""The parts of a case report that an evaluation brings: the ratios in full, and their limits."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from voicecase.engine.evidence.verbal import VerbalScale, format_lr
from voicecase.pipeline.results import CAPPED, IN_PIECES
from voicecase.reports.case_conclusion import exhibits_compared
from voicecase.reports.case_facts import Basis, CaseFacts, Outcome
from voicecase.reports.case_method import method_sections
from voicecase.reports.document import (
    Block,
    Column,
    Fact,
    Section,
    appendix,
    bullets,
    facts,
    note,
    plots,
    section,
    subheading,
    table,
    warning,
)
from voicecase.reports.evaluation import TIPPETT, tippett
from voicecase.reports.figures import Figure
from voicecase.reports.fit import FOUND
from voicecase.reports.pieces import disagreements, pieces_figure, remarks_on
from voicecase.reports.reliability import likely_range, wrong_way
from voicecase.reports.search import expected_in_words
from voicecase.reports.sources import source_blocks
from voicecase.reports.validation import BOUNDS
from voicecase.reports.validation_wording import limitations
from voicecase.reports.voices import voice_remarks
from voicecase.reports.wording import isolated, listed, versions_in_words

SCALE = (
    "The words are this laboratory's convention, and add nothing to the number. They are read from "
    "the reported ratio, and a ratio on an edge takes the weaker words. Below 1, the reciprocal of "
    "the ratio gives the support for different speakers."
)
COLUMNS = (
    "“95% range” is how far the ratio could move with other recordings of the same two speakers, "
    "within the bounds. “Wrong way” is how many of the validation's trials gave a ratio at least "
    "as strong in the same direction, and were wrong. Trials share speakers and recordings, so "
    "they are not independent."
)
BY_CHANCE = (
    " “By chance” is how many ratios as high the validations expect among all of the analysis's "
    "comparisons, if every one were of different speakers."
)
PIECES = (
    "A recording with more speech than was validated is scored in pieces of that amount, so that "
    "all of it counts."
)
_MOST_NAMED = 3


def sections(case: CaseFacts) -> Iterator[Section]:
    yield from method_sections(case)
    yield section(
        "Results",
        *(block for basis in case.bases for block in _results(basis, len(case.bases) > 1)),
        BOUNDS,
        subheading("The verbal scale"),
        SCALE,
        _scale(case.scale),
    )
    supports = [each for basis in case.bases for each in basis.validations]
    yield section(
        "Limitations",
        bullets(dict.fromkeys(limit for each in supports for limit in limitations(each.result))),
        "Where an exhibit differs from the validation's recordings in speaking style, language or "
        "the time between recordings, the ratio may be less reliable than the validation suggests.",
        bullets(_differences(case)) or "No such difference is on record.",
    )


def appendices(case: CaseFacts) -> Iterator[Section]:
    compared = list(case.comparisons())
    further = {
        "pooling ratios by their geometric mean": any(
            o.parts for b in case.bases for o in b.outcomes
        ),
        "the controls": any(each.controls for each in compared),
    }
    results = [each.result for basis in case.bases for each in basis.validations]
    versions = dict.fromkeys(versions_in_words(each.versions) for each in compared)
    systems = dict.fromkeys(line for each in compared for line in each.system_sha256.splitlines())
    yield appendix(
        "Sources and software",
        *source_blocks(results, [step for step, used in further.items() if used]),
        facts(
            ("Software", "\n".join(versions)),
            Fact(label="SHA-256 of each trained system", value="\n".join(systems), code=True),
        ),
    )


def _results(basis: Basis, several: bool) -> Iterator[Block | str | None]:
    yield subheading(f"Analysis {basis.number}") if several else None
    lines = [line for each in basis.outcomes for line in (each, *each.parts)]
    yield _table(basis, lines)
    yield note(COLUMNS + BY_CHANCE * (len(basis.outcomes) > 1))
    compared = [each.comparison for each in basis.outcomes if each.comparison]
    if basis.outcomes[1:]:
        notes = (
            n
            for c in compared
            for n in (*c.notes, *voice_remarks(c), FOUND[c.sharing] if c.sharing else "")
        )
        yield bullets(
            dict.fromkeys(
                [PIECES, *(n for n in notes if not n.startswith(CAPPED) and IN_PIECES not in n)]
            )
        )
        yield from map(warning, dict.fromkeys(w for each in compared for w in disagreements(each)))
    else:
        yield bullets(remarks_on(compared[0]))
        # The sentence on their range says all there is to say of two pieces.
        if pieces := pieces_figure(compared[0], f"pieces-{basis.number}-0", least=3):
            yield plots(pieces)
    if refusals := bullets(dict.fromkeys(line.refusal for line in lines if not line.parts)):
        yield subheading("Why some pairs have no ratio")
        yield refusals
    figures = list(_tippetts(basis))
    yield from (plots(*figures[n : n + 2]) for n in range(0, len(figures), 2))
    yield note(TIPPETT) if figures[1:] else None


def _table(basis: Basis, lines: list[Outcome]) -> Block | None:
    def cells(outcome: Outcome) -> dict[str, str]:
        names = " with ".join(listed(map(isolated, n)) for n in (outcome.questioned, outcome.known))
        found = {
            "Recordings": names + ": the geometric mean of the next lines" * bool(outcome.parts)
        }
        if not (own := outcome.comparison):
            return found | {"Ratio": "None"}
        if evaluation := basis.evaluation(outcome):
            found |= {
                "95% range": likely_range(evaluation, own),
                "Wrong way": wrong_way(evaluation, own.log10_lr),
            }
        return found | {
            "Validation": ", ".join(map(str, outcome.validations)),
            "Ratio": format_lr(own.log10_lr),
            "Uncapped": format_lr(own.log10_lr_unbounded),
            "By chance": "" if outcome.expected is None else expected_in_words(outcome.expected),
        }

    shares = {
        "Validation": 1.15 * (len(basis.validations) > 1),
        "Ratio": 0.8,
        "Uncapped": 1.15,
        "95% range": 1.4,
        "Wrong way": 1.5,
        "By chance": 1.1 * (len(basis.outcomes) > 1),
    }
    columns = [
        Column(label="Recordings", share=2.8),
        *(
            Column(label=label, numeric=True, share=share)
            for label, share in shares.items()
            if share
        ),
    ]
    return table(columns, ([own.get(c.label) or "–" for c in columns] for own in map(cells, lines)))


def _tippetts(basis: Basis) -> Iterator[Figure]:
    for each in basis.validations:
        own = {"name": f"tippett-{basis.number}"}
        if basis.validations[1:]:
            title = f"Tippett plot of validation {each.number}"
            own = {"name": f"{own['name']}-{each.number}", "title": title, "caption": ""}
        yield tippett(each.result.evaluation, each.marks).model_copy(update=own)


def _differences(case: CaseFacts) -> Iterator[str]:
    outcomes = [each for basis in case.bases for each in basis.outcomes if each.comparison]
    found = defaultdict(list)
    for each in outcomes:
        for words in each.comparison.differences if each.comparison else ():
            found[words].append(each)
    for words, own in found.items():
        if len(own) == len(outcomes):
            yield words
        elif len(own) > _MOST_NAMED:
            yield f"In {len(own):,} comparisons: {words}"
        else:
            yield f"{'; '.join(map(exhibits_compared, own))}: {words}"


def _scale(scale: VerbalScale) -> Block | None:
    edges = [f"{band.from_lr:,.10g}" for band in scale.bands]
    ranges = [f"{low} to {high}" for low, high in pairwise(edges)] + [f"Above {edges[-1]}"]
    words = [f"{band.words[:1].upper()}{band.words[1:]} support" for band in scale.bands]
    return table(
        ("Likelihood ratio", "Verbal equivalent"),
        [(f"1 to {edges[0]}", "Support for neither proposition"), *zip(ranges, words, strict=True)],
    )
