"""A study's report: its finding, its own sections, and the data and systems behind it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from voicecase.engine.conditions.wording import describe
from voicecase.engine.settings import Frozen
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import Counts
from voicecase.pipeline.studies.results import StudyResult
from voicecase.pipeline.studies.speakers import sources_of
from voicecase.reports.counts import pairs_in_words
from voicecase.reports.document import (
    Block,
    Document,
    Finding,
    Imprint,
    Section,
    bullets,
    fact_rows,
    facts,
    section,
    warning,
)
from voicecase.reports.studies import mismatch, sessions, sufficiency
from voicecase.reports.studies.wording import CLLR, TITLES, flattened, source_in_words
from voicecase.reports.validation_wording import SIMULATED
from voicecase.reports.wording import (
    Step,
    counted,
    history_table,
    isolated,
    listed,
    versions_in_words,
)

NOT_A_VALIDATION = (
    "A study is not a validation. It leaves no system behind, and no case's likelihood ratio can "
    "rest on it."
)
_GENERAL = "The results hold for these speakers, recordings and systems. Others may differ."
_NAMES_SHOWN = 12


class StudyContext(Frozen):
    """What the result itself does not know. All of it is optional."""

    title: str = ""
    population: str = ""
    selection: tuple[str, ...] = ()
    history: tuple[Step, ...] = ()


def study_finding(result: StudyResult) -> Finding:
    return _own_parts(result)[0]


def study_document(
    result: StudyResult, context: StudyContext | None = None, imprint: Imprint | None = None
) -> Document:
    context, imprint = context or StudyContext(), imprint or Imprint()
    if not imprint.identifier:
        digest = hashlib.sha256(result.model_dump_json().encode()).hexdigest()
        imprint = imprint.model_copy(update={"identifier": f"S-{digest[:12].upper()}"})
    settings, (finding, own, limitations) = result.settings, _own_parts(result)
    simulated = any(each.conditions for each in sources_of(settings))
    sections = [
        section("Summary", finding, *map(warning, result.warnings), f"{CLLR} {NOT_A_VALIDATION}"),
        section("Data", bullets(context.selection), *_data(result)),
        *own,
        section("Limitations", bullets((_GENERAL, *limitations, SIMULATED if simulated else ""))),
        _exclusions(result),
        _methods(result),
    ]
    if context.history:
        sections.append(section("Who did what", history_table(context.history)))
    return Document(
        title=TITLES[settings.kind],
        subtitle=context.title or "Forensic voice comparison",
        imprint=imprint,
        facts=fact_rows(
            ("Report", imprint.identifier),
            ("Population", context.population),
            ("Systems", listed(each.label for each in settings.systems)),
        ),
        sections=tuple(sections),
    )


def _own_parts(result: StudyResult) -> tuple[Finding, list[Section], Sequence[str]]:
    found = result.findings
    if found.kind == "mismatch":
        return mismatch.finding(found), mismatch.sections(found), mismatch.LIMITATIONS
    if found.kind == "sessions":
        return sessions.finding(found), sessions.sections(found), sessions.LIMITATIONS
    return sufficiency.finding(found), sufficiency.sections(found), sufficiency.LIMITATIONS


def _data(result: StudyResult) -> Iterator[Block | str | None]:
    settings, counts = result.settings, result.counts
    labels = (
        ("Like the case", "Unlike the case") if settings.kind == "mismatch" else ("Recordings",)
    )
    heard = [
        "\n".join(
            f"{side.capitalize()}: {source_in_words(sources.on(side), settings.attribute)}"
            for side in SIDES
        )
        for sources in sources_of(settings)
    ]
    other = result.findings.other_counts if result.findings.kind == "mismatch" else None
    development = counts.development_speakers
    limits = listed(f"{s:g} s {side}" for side, s in settings.seconds.items())
    yield facts(
        *zip(labels, heard, strict=True),
        ("Training", _training(counts)),
        ("Training, unlike the case", _training(other) if other else ""),
        ("Development", counted(development, "other speaker") if development else ""),
        ("Testing", _testing(counts)),
        ("Calibration, unlike the case", _testing(other) if other else ""),
        ("Test speech cut to", "" if result.findings.kind == "sessions" else limits),
        ("Paired only if alike in", listed(map(isolated, settings.match))),
    )


def _training(counts: Counts) -> str:
    speakers = counted(counts.train_speakers, "speaker")
    return f"{speakers}, {counted(counts.train_recordings, 'recording')}"


def _testing(counts: Counts) -> str:
    return f"{counted(counts.test_speakers, 'speaker')}, in {pairs_in_words(counts)}"


def _exclusions(result: StudyResult) -> Section:
    names = defaultdict(list)
    for exclusion in result.exclusions:
        names[exclusion.reason].append(isolated(exclusion.name))

    def shown(every: list[str]) -> str:
        rest = len(every) - _NAMES_SHOWN
        more = f" and {rest:,} more, which study.json lists" if rest > 0 else ""
        return ", ".join(every[:_NAMES_SHOWN]) + more

    return section(
        "Exclusions",
        bullets(f"{shown(excluded)}: {reason}" for reason, excluded in names.items())
        or "No recording or trial was left out.",
    )


def _methods(result: StudyResult) -> Section:
    settings = result.settings
    conditions = [c for sources in sources_of(settings) for c in sources.conditions.values()]
    systems = (
        (each.label, "; ".join(f"{n}\u00a0=\u00a0{v}" for n, v in flattened(each.settings)))
        for each in settings.systems
    )
    varied = settings.kind == "mismatch" and settings.grid
    return section(
        "Systems, conditions and software",
        "Each row of the grid changes some of these settings." if varied else None,
        facts(
            *systems,
            *dict.fromkeys((each.name, " ".join(describe(each))) for each in conditions),
            ("Software", versions_in_words(result.versions)),
        ),
    )
