"""Which population recordings a plan trains on, and which it tests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import FrozenExhibit
from voicecase.app.analyses.schemas import AnalysisPlan
from voicecase.app.core.site import Site
from voicecase.app.populations.filters import describe_filter
from voicecase.app.populations.selections import describe_selection, select_recordings
from voicecase.engine.errors import Refusal
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.validation.split import on_their_sides, split_speakers
from voicecase.reports.wording import counted, isolated


@dataclass(frozen=True)
class Selection:
    train: Sequence[Recording]
    test: Sequence[Recording]
    training_population_id: UUID
    styles: dict[Side, str]
    """Empty for any."""
    sentences: list[str]
    """How the recordings were selected."""


def select(
    db: Session, site: Site, plan: AnalysisPlan, exhibits: Sequence[FrozenExhibit]
) -> Selection:
    filtered = select_recordings(db, site, plan.population_id, plan.filter)
    sentences = describe_selection(db, plan.population_id, plan.filter)
    styles = {
        side: _own_style(exhibits, side, filtered) if chosen is None else chosen
        for side, chosen in zip(SIDES, (plan.questioned_style, plan.known_style), strict=True)
    }
    relevant = on_their_sides(filtered, "style", styles)
    if not relevant:
        raise Refusal("No recording passes the filter and has those styles. Loosen the filter.")
    sentences += [
        f"The {side} side uses recordings in the speaking style “{isolated(style)}”."
        for side, style in styles.items()
        if style
    ]
    if unused := len(filtered) - len(relevant):
        sentences.append(f"Left out for their speaking style: {counted(unused, 'recording')}.")

    if plan.training_population_id:
        if plan.test_filter:
            raise Refusal("With another training population, every selected speaker is tested.")
        train, said = _other_population(db, site, plan.training_population_id, plan, relevant)
        return Selection(train, relevant, plan.training_population_id, styles, sentences + said)

    if plan.test_filter:
        picked = select_recordings(db, site, plan.population_id, plan.test_filter)
        speakers = {recording.speaker for recording in picked}
        train = [each for each in relevant if each.speaker not in speakers]
        test = [each for each in relevant if each.speaker in speakers]
        sentences.append("The practitioner chose the test speakers, and the rest train the system.")
        sentences += [f"Test speakers: {rule}" for rule in describe_filter(plan.test_filter)]
    else:
        sessions = len(set(plan.known)) + (len(set(plan.questioned)) if plan.pooled else 1)
        train, test = split_speakers(relevant, sessions=sessions)
        sentences.append("The application split the speakers into training and test.")
    return Selection(train, test, plan.population_id, styles, sentences)


def _own_style(
    exhibits: Sequence[FrozenExhibit], side: Side, recordings: Sequence[Recording]
) -> str:
    """The style of a side's exhibits as the population spells it, if it has that and others."""
    own = {label_key(each.attributes.get("style", "")) for each in exhibits if each.side == side}
    spellings = {
        each.attributes.get("style", "") for each in recordings if each.side in (None, side)
    }
    offered = {label_key(style): style for style in sorted(spellings)}
    return offered.get(own.pop(), "") if len(own) == 1 and len(offered) > 1 else ""


def _other_population(
    db: Session, site: Site, population_id: UUID, plan: AnalysisPlan, test: Sequence[Recording]
) -> tuple[list[Recording], list[str]]:
    """Two populations may hold the same person, so a test speaker's label or audio bars one.

    So does a label that the selection leaves out, since that may be the suspect's.
    """
    offered = select_recordings(db, site, population_id, plan.training_filter)
    named = (rule for rule in plan.filter.rules if rule.attribute == "speaker" and rule.exclude)
    unwanted = {label_key(speaker) for rule in named for speaker in rule.values}
    suspected = {each.speaker for each in offered if label_key(each.speaker) in unwanted}
    offered = [each for each in offered if each.speaker not in suspected]
    labels = {label_key(recording.speaker) for recording in test}
    hashes = {recording.sha256 for recording in test}
    barred = {
        each.speaker
        for each in offered
        if label_key(each.speaker) in labels or each.sha256 in hashes
    }
    sentences = [
        "Every selected speaker is used for calibration and testing. Other speakers train the "
        "system, whatever their speaking style.",
        *(f"Training: {s}" for s in describe_selection(db, population_id, plan.training_filter)),
    ]
    if suspected:
        sentences.append(
            "Left out of training for being left out of the selection by name: "
            f"{counted(len(suspected), 'speaker')}."
        )
    if barred:
        sentences.append(
            "Left out of training for sharing a label or a recording with a test speaker: "
            f"{counted(len(barred), 'speaker')}."
        )
    return [each for each in offered if each.speaker not in barred], sentences
