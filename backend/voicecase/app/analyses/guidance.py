"""The case's next step, from its first exhibit to its first LR."""

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.changes import changes_since
from voicecase.app.analyses.inputs import inputs_of
from voicecase.app.analyses.service import analyses_of
from voicecase.app.analyses.tables import Status
from voicecase.app.cases.access import may_edit
from voicecase.app.cases.hooks import offers_step
from voicecase.app.cases.schemas import Step
from voicecase.app.cases.tables import Case
from voicecase.app.exhibits import service as exhibits
from voicecase.pipeline.recording import SIDES, Side

WANTED: dict[Side, str] = {
    "questioned": "It holds the voice whose identity is in question.",
    "known": "It holds the suspect's voice, as in a police interview.",
}
OTHERWISE = "Start another with other data, or report that no evaluation was possible."
STEPS: dict[Status, tuple[str, str, bool]] = {
    "validating": ("Analysis {} is being validated", "You can leave, and come back later.", True),
    "failed": ("See why analysis {} stopped", "Then try it again, or start another.", False),
    "unusable": ("See why analysis {} cannot be used", OTHERWISE, False),
    "awaiting_acceptance": (
        "Read the validation of analysis {}",
        "The recordings are compared only if you accept it.",
        False,
    ),
    "comparing": ("Analysis {} is comparing the recordings", "This takes a moment.", True),
    "compared": ("See why analysis {} gave no likelihood ratio", OTHERWISE, False),
}


@offers_step(20)
def _exhibit_step(db: Session, user: User, case: Case) -> Step | None:
    if not may_edit(db, user, case):
        return None
    usable = [each for each in exhibits.exhibits_of(db, case.id) if each.state != "refused"]
    for side in SIDES:
        if not any(each.side == side for each in usable):
            return Step(title=f"Upload the {side} recording", text=WANTED[side], path="exhibits")
    for side in SIDES:
        own = [each for each in usable if each.side == side]
        reasons = (exhibits.describe(db, each).not_ready for each in own)
        if all(reasons):
            if all(each.state == "reading" for each in own):
                text = "This takes a moment."
                title = f"The {side} recording is being read"
                return Step(title=title, text=text, path="exhibits", waiting=True)
            text = "Only the marked speech is compared."
            return Step(
                title=f"Mark the speaker on the {side} recording", text=text, path="exhibits"
            )
    return None


@offers_step(30)
def _analysis_step(db: Session, user: User, case: Case) -> Step | None:
    if not may_edit(db, user, case):
        return None
    analyses = analyses_of(db, case)
    if not analyses:
        text = "It tests a system on a population like this case's, before anything is compared."
        return Step(title="Start an analysis", text=text, path="analyses/new")
    latest = analyses[-1]
    if latest.status in ("failed", "unusable", "compared") and any(
        any(each.log10_lr is not None for each in analysis.comparisons)
        and not analysis.superseded
        and not changes_since(db, case, inputs_of(analysis))
        for analysis in reversed(analyses)
    ):
        return None
    if changes := changes_since(db, case, inputs_of(latest)):
        return Step(title="Start a new analysis", text=" ".join(changes), path="analyses/new")
    if latest.superseded:
        text = f"Analysis {latest.number} was made by an earlier voicecase, which could overstate."
        return Step(title="Compute the result again", text=text, path=f"analyses/{latest.id}")
    title, text, waiting = STEPS[latest.status]
    path = f"analyses/{latest.id}"
    return Step(title=title.format(latest.number), text=text, path=path, waiting=waiting)
