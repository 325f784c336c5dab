"""What has changed in a case since an analysis froze it, so that the analysis no longer fits."""

from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import FrozenExhibit, FrozenInputs
from voicecase.app.analyses.planning import freeze_exhibit
from voicecase.app.cases.service import propositions
from voicecase.app.cases.tables import Case
from voicecase.app.exhibits.tables import Exhibit
from voicecase.engine.errors import Refusal
from voicecase.reports.wording import isolated


def changes_since(db: Session, case: Case, inputs: FrozenInputs) -> list[str]:
    changes = []
    if propositions(case) != inputs.propositions:
        changes.append("The propositions have changed.")
    if not case.declared_at:
        changes.append("The declaration that the suspect is not in the population was withdrawn.")
    return changes + [change for each in inputs.exhibits if (change := _exhibit_change(db, each))]


def _exhibit_change(db: Session, then: FrozenExhibit) -> str | None:
    """A new version of a marking counts only if it marks other speech, and not for noise alone."""
    remarked = f"The marked speech of {isolated(then.name)} has changed."
    try:
        now = freeze_exhibit(db, db.get_one(Exhibit, then.exhibit_id))
    except Refusal:
        return remarked
    if (now.channel, now.regions, now.tokens) != (then.channel, then.regions, then.tokens):
        return remarked
    if now.attributes != then.attributes:
        return f"The date, language or speaking style of {isolated(then.name)} has changed."
    return None
