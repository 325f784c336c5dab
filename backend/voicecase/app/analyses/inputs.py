"""Everything that an analysis froze when it started."""

from collections.abc import Callable
from pathlib import Path
from uuid import UUID

from pydantic import Field

from voicecase.app.analyses.schemas import AnalysisPlan
from voicecase.engine.settings import Frozen
from voicecase.pipeline.casework.voices import Voice, sessions_of
from voicecase.pipeline.recording import Recording, Side, Snapshot
from voicecase.reports.wording import isolated

DO_NOT_MULTIPLY = (
    "Each questioned recording has a likelihood ratio of its own. Do not multiply them: they rest "
    "on the same known speech and the same system, so they are not independent evidence."
)
EACH_APART = (
    "Each speaker is weighed against the relevant population, and not against the others. The "
    "ratios do not say which of them is the more probable source."
)
POOLED = (
    "The questioned recordings are pooled, on the assumption that one person speaks on all of "
    "them. The comparison does not test that assumption, and says nothing if it is false."
)


class AnalysisInputs(Frozen):
    plan: AnalysisPlan
    relevant_population: str
    markings: tuple[Snapshot, ...]
    """Each has the side on which it is compared."""
    marking_ids: tuple[UUID, ...]
    suspects: bool
    """Otherwise both sides hold questioned speakers."""
    voices: dict[Side, tuple[Voice, ...]]
    controls: tuple[Snapshot, ...] = ()
    """Every control who was marked in the same exhibits."""
    control_ids: tuple[UUID, ...] = ()
    deciding: tuple[int, ...] = ()
    """The places of each side's longest marking, whose style and language choose the trials."""
    extends_declaration: bool = False
    """A suspect was added after the declaration, and starting declared the same of them."""
    unlike: tuple[str, ...] = ()
    """How exhibits sound worse than the test recordings, where no condition is simulated."""
    style_options: dict[Side, tuple[str, ...]] = Field(default_factory=dict)
    """Where the exhibits' speaking style chose the population's, the styles that it had."""
    language_decides: bool = False
    """Whether the exhibits' languages decided how trials are paired."""

    @property
    def pooled(self) -> bool:
        return self.plan.pooled and sum(map(len, self.voices["questioned"][0])) > 1

    @property
    def cautions(self) -> list[str]:
        grounds = isolated(self.plan.pooling_grounds)
        applying = {
            f"{POOLED} The stated grounds: {grounds}": self.pooled,
            DO_NOT_MULTIPLY: len(self.voices["questioned"]) > 1,
            EACH_APART: len(self.voices["known"]) > 1,
        }
        return [*self.unlike, *(words for words, applies in applying.items() if applies)]

    def snapshots(self, voice: Voice) -> tuple[tuple[Snapshot, ...], ...]:
        return tuple(tuple(self.markings[place] for place in session) for session in voice)

    def recordings(self, voice: Voice, path_of: Callable[[str], Path]) -> list[Recording]:
        return sessions_of(self.snapshots(voice), path_of)
