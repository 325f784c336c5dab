"""What is sure to stop a comparison, and can be told before any audio is read."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import AnalysisInputs
from voicecase.app.analyses.schemas import AnalysisPlan
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.conditions.tables import SavedCondition
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.tables import Exhibit
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import System
from voicecase.pipeline.checks.exhibits import require_different, require_measurable
from voicecase.pipeline.recording import SIDES, Recording

_MOST_TOLD = 5


def hopeless_pairs(
    inputs: AnalysisInputs,
    rows: Sequence[StoredComparison],
    exhibits: Sequence[Recording],
    speech_s: Sequence[float],
    systems: Sequence[System],
) -> list[str]:
    """Why some pairs will get no ratio. If none can get one, that is a refusal."""

    def held(session: Sequence[int], system: System) -> float:
        tokens = system.unit == "tokens"
        return sum(len(inputs.markings[n].tokens) if tokens else speech_s[n] for n in session)

    def obstacle(row: StoredComparison) -> str:
        sessions = [session for side in SIDES for session in row.voice(side)]
        try:
            require_different({n: exhibits[n] for own in sessions for n in own}, ())
            for own in sessions:
                require_measurable(exhibits[own[0]], systems, [held(own, s) for s in systems])
        except Refusal as refusal:
            return str(refusal)
        return ""

    found = [obstacle(row) for row in rows if not row.pools]
    if all(found):
        raise Refusal(found[0])
    return list(dict.fromkeys(filter(None, found)))[:_MOST_TOLD]


def require_current_conditions(db: Session, plan: AnalysisPlan) -> None:
    """A condition that was proposed from one channel says nothing of another."""
    for saved in _proposed(db, plan):
        exhibit = db.get(Exhibit, saved.exhibit_id)
        marked = exhibit and markings.latest(db, exhibit.first)
        if exhibit and marked and marked.channel != saved.channel:
            raise Refusal(
                f"The condition “{saved.name}” was proposed from channel {saved.channel} of "
                f"{exhibit.label}, whose marking is now on channel {marked.channel}. Choose the "
                "inferred condition, and narrow that again if you need to."
            )


def _proposed(db: Session, plan: AnalysisPlan) -> Iterator[SavedCondition]:
    for choice in (plan.questioned_condition_id, plan.known_condition_id):
        saved = db.get(SavedCondition, choice) if isinstance(choice, UUID) else None
        if saved and saved.exhibit_id:
            yield saved
