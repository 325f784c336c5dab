"""What has changed in a case since an analysis froze it, so that its result would differ (rule 4).

A corrected description is no such change, unless it would have decided something.
"""

from collections.abc import Iterator, Sequence

from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import AnalysisInputs
from voicecase.app.analyses.tables import Analysis
from voicecase.app.cases.tables import Case
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.service import markings_of
from voicecase.app.exhibits.tables import Marking
from voicecase.app.validations.selection import own_style
from voicecase.engine.errors import Refusal
from voicecase.pipeline.casework.voices import voices_of
from voicecase.pipeline.design import one_language
from voicecase.pipeline.recording import SIDES, Snapshot, other, session_name
from voicecase.reports.wording import isolated


def markings_now(db: Session, analysis: Analysis) -> list[Marking]:
    """In the order of its inputs."""
    every = markings_of(db, analysis.case_id)
    return [every[marking_id] for marking_id in analysis.inputs.marking_ids]


def described_now(inputs: AnalysisInputs, present: Sequence[Marking]) -> list[Snapshot]:
    """Its snapshots, under the speakers and descriptions that the case now gives."""
    return [
        then.model_copy(
            update={
                "name": own.title,
                "speaker": own.speaker.name,
                "attributes": markings.attributes_of(own.exhibit),
            }
        )
        for then, own in zip(inputs.markings, present, strict=True)
    ]


def changes_since(db: Session, case: Case, analysis: Analysis) -> list[str]:
    inputs, present = analysis.inputs, markings_now(db, analysis)
    changes = []
    if case.relevant_population != inputs.relevant_population:
        changes.append("The propositions have changed.")
    if inputs.suspects and not case.declared_at:
        changes.append("The declaration that the suspect is not in the population was withdrawn.")
    changes += [
        f"The marked speech of {isolated(own.title)} has changed."
        for then, own in zip(inputs.markings, present, strict=True)
        if own.version != then.marking_version and _marks_other_speech(db, then, own)
    ]
    changes += [
        f"{isolated(own.title)} is no longer on the same side."
        for then, own in zip(inputs.markings, present, strict=True)
        if own.speaker.control or own.speaker.side != (then.side if inputs.suspects else SIDES[0])
    ]
    return [*changes, *_decided_otherwise(inputs, described_now(inputs, present))]


def outdated_in_words(changes: Sequence[str]) -> str:
    """For wherever a result is shown without its case. Empty if nothing has changed."""
    more = f" {len(changes) - 3} more things have changed." * (len(changes) > 3)
    return f"Outdated: it no longer fits the case. {' '.join(changes[:3])}{more}" * bool(changes)


def _marks_other_speech(db: Session, then: Snapshot, marking: Marking) -> bool:
    try:
        own = markings.snapshot_of(db, marking)
    except Refusal:
        return True
    return (own.channel, own.regions, own.tokens) != (then.channel, then.regions, then.tokens)


def _decided_otherwise(inputs: AnalysisInputs, described: Sequence[Snapshot]) -> Iterator[str]:
    voices = voices_of(described, pooled=inputs.plan.pooled, suspects=inputs.suspects)
    if voices != inputs.voices or _across_sides(described) != _across_sides(inputs.markings):
        yield "Which recordings are of one speaker, or of one session or day, has changed."
    then, present = (
        [own[place] for place in inputs.deciding] for own in (inputs.markings, described)
    )
    for side, options in inputs.style_options.items():
        if own_style(present, side, options) != own_style(then, side, options):
            yield f"The speaking style on the {side} side now selects other population recordings."
    if inputs.language_decides and one_language(present) != one_language(then):
        yield "The exhibits' languages now call for another pairing of trials."


def _across_sides(every: Sequence[Snapshot]) -> list[bool]:
    """Whether each is said to be of one session with a marking of the other side."""
    names = {
        side: {session_name(each) for each in every if each.side == side} - {""} for side in SIDES
    }
    return [session_name(each) in names[other(each.side)] for each in every]
