"""From a method's plan to its setup, which must hold no case's audio."""

import math
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.core.database import find
from voicecase.app.core.errors import NotFound
from voicecase.app.core.site import site_of
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.methods.schemas import MOST_VALIDATIONS, MethodPlan
from voicecase.app.populations.filters import Filter
from voicecase.app.populations.selections import select_recordings
from voicecase.app.populations.tables import Population
from voicecase.app.validations.schemas import SetupPreview
from voicecase.app.validations.setups import SetupDraft, draft_setup
from voicecase.engine.errors import Refusal
from voicecase.pipeline.casework.methods import amounts_over
from voicecase.pipeline.recording import Recording, Side

MOST_EXAMPLES = 6
"""On each side."""


@dataclass(frozen=True)
class MethodDraft:
    setup: SetupDraft
    examples: dict[Side, list[Recording]]
    preview: SetupPreview


def draft_method(db: Session, plan: MethodPlan) -> MethodDraft:
    """Reads no audio and writes nothing."""
    setup = draft_setup(db, plan)
    if any(each.system().unit != "seconds" for each in setup.settings.systems):
        raise Refusal("A method covers seconds of speech, so it cannot have a phonetic system.")
    count = math.prod(len(amounts_over(span)) for span in plan.ranges.values())
    if count > MOST_VALIDATIONS:
        raise Refusal(
            f"These ranges take {count} validations, and the limit is {MOST_VALIDATIONS}. "
            "Narrow them."
        )
    inferred = [side for side, each in setup.settings.conditions.items() if each.inferred]
    examples = {side: _examples(db, plan, side) for side in inferred}
    if examples:
        source = find(db, Population, plan.examples_population_id).name
        said = (*setup.settings.selection, f"Conditions were inferred from examples in {source}.")
        setup = replace(setup, settings=setup.settings.model_copy(update={"selection": said}))
    heard = [each for own in examples.values() for each in own]
    if setup.selection.sha256s.intersection(each.sha256 for each in heard):
        raise Refusal("The examples are among the speakers' own recordings. Choose other examples.")
    hashes = {*setup.assets, *(each.sha256 for each in heard)}
    if db.scalar(select(Exhibit.id).where(Exhibit.sha256.in_(hashes)).limit(1)):
        raise Refusal(CASE_AUDIO)
    return MethodDraft(setup, examples, setup.preview({}))


CASE_AUDIO = "An example or a noise is an exhibit of a case, and a method holds no case's audio."


def preview_method(db: Session, plan: MethodPlan) -> SetupPreview:
    try:
        return draft_method(db, plan).preview
    except NotFound:
        raise
    except Refusal as refusal:
        return SetupPreview(refusal=str(refusal))


def _examples(db: Session, plan: MethodPlan, side: Side) -> list[Recording]:
    if plan.examples_population_id is None:
        raise Refusal(
            f"A method has no exhibits to infer the {side} condition from. Choose a population of "
            "example recordings, or state the condition."
        )
    every = select_recordings(db, site_of(db), plan.examples_population_id, Filter())
    own = sorted((r for r in every if r.side in (None, side)), key=lambda each: each.sha256)
    if not own:
        raise Refusal(f"No example is for the {side} side. See the examples' column `condition`.")
    return own[:MOST_EXAMPLES]
