"""The fixed form of propositions: one speaker, against two from the relevant population."""

from voicecase.app.cases.schemas import Propositions
from voicecase.app.cases.tables import Case, Speaker
from voicecase.reports.wording import isolated


def propositions(
    questioned: str, other: str, population: str, *, known: bool = True
) -> Propositions:
    """For two speakers, by name. Without a suspect, the other is a questioned speaker too."""
    both = (
        f"The questioned speaker ({isolated(questioned)}) and the "
        f"{'known' if known else 'other questioned'} speaker ({isolated(other)})"
    )
    return Propositions(
        same_speaker=f"{both} are the same person.",
        different_speakers=(
            f"{both} are two different people from the relevant population: "
            f"{isolated(population.rstrip('.'))}."
        ),
        relevant_population=population,
    )


def case_propositions(case: Case, suspect: Speaker | None = None) -> Propositions:
    """For its first questioned speaker, and by default its first known one."""
    known = suspect.name if suspect else case.name_of_first("known")
    return propositions(case.name_of_first("questioned"), known, case.relevant_population)
