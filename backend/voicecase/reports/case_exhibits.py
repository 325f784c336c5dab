"""A case report's exhibits: what each is, and exactly which of its seconds were compared."""

from collections.abc import Sequence

from voicecase.engine.audio.segments import Segment
from voicecase.pipeline.results import ExhibitUse
from voicecase.reports.case_facts import CaseFacts, ExhibitFacts
from voicecase.reports.document import Column, Fact, Section, appendix, facts, section, table
from voicecase.reports.wording import amount, clock, counted, isolated, listed

FILES = "Files and marked speech"
_MOST_STRETCHES = 6


def exhibits_section(case: CaseFacts) -> Section:
    if not case.exhibits:
        return section("Exhibits", "The case holds no recording.")
    columns = (
        Column(label="Recording", share=1.5),
        Column(label="Speaker", share=1.4),
        Column(label="Description", share=4),
    )
    rows = (
        (_named(each), _role(each), " ".join(filter(None, (each.description, each.file))))
        for each in case.exhibits
    )
    return section(
        "Exhibits",
        "Each file was kept exactly as it was received. Appendix A identifies each one, and gives "
        "the times of its marked speech and who marked it.",
        table(columns, rows),
    )


def files_appendix(case: CaseFacts) -> Section:
    if not case.exhibits:
        return appendix(FILES)
    columns = (
        Column(label="Recording", share=1.2),
        Column(label="SHA-256", share=2.2, code=True),
        Column(label="Marked speech", share=2.8),
    )
    rows = (
        (
            _named(each),
            f"{each.sha256[:32]}\n{each.sha256[32:]}",
            f"{_marked(each)} {each.marking}".strip(),
        )
        for each in case.exhibits
    )
    return appendix(
        FILES,
        "A file's SHA-256 hash identifies it, since any change to the file would change the hash. "
        "Times are minutes and seconds from its start. Pauses within them were not compared.",
        table(columns, rows),
        facts(
            Fact(
                label="The laboratory signs case bundles with the key",
                value=case.key_fingerprint,
                code=True,
            )
        ),
    )


def amounts_used(use: ExhibitUse) -> str:
    """The one figure for how much of it was compared. Systems that count alike say it once."""
    return listed(dict.fromkeys(amount(each.used, each.unit) for each in use.amounts))


def speech_compared(use: ExhibitUse) -> str:
    """How much, and from which seconds."""
    parts = (use, *(use.further or ()))
    where = listed(_where(p.regions) + f" of {isolated(p.name)}" * (len(parts) > 1) for p in parts)
    return f"{isolated(use.title)}: {amounts_used(use)} of speech, from {where}."


def _where(regions: Sequence[Segment] | None) -> str:
    if not regions:
        return "the whole recording"
    if len(regions) <= _MOST_STRETCHES:
        return _times(regions)
    ends = clock(regions[0].start_s), clock(regions[-1].end_s)
    return f"{len(regions):,} stretches between {' and '.join(ends)}, which Appendix A lists"


def _times(regions: Sequence[Segment]) -> str:
    return ", ".join(f"{clock(each.start_s)}–{clock(each.end_s)}" for each in regions)


def _named(exhibit: ExhibitFacts) -> str:
    return "\n".join(map(isolated, filter(None, (exhibit.name, exhibit.reference))))


def _role(exhibit: ExhibitFacts) -> str:
    role = "a control, compared only to test the system" if exhibit.control else exhibit.side
    unused = ". The conclusion does not rest on it" * exhibit.unused
    return f"{isolated(exhibit.speaker)} ({role}){unused}".strip()


def _marked(exhibit: ExhibitFacts) -> str:
    if exhibit.regions == ():
        return "None is marked."
    channel = f"Channel {exhibit.channel}" if exhibit.channel else "Its one channel"
    count = (
        f", {counted(len(exhibit.regions), 'stretch', 'stretches')}"
        if exhibit.regions and exhibit.regions[1:]
        else ""
    )
    return f"{channel}{count}: {_times(exhibit.regions) if exhibit.regions else 'all of it'}."
