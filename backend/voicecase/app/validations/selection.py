"""Which population recordings a plan trains on, and which it tests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.core.site import Site
from voicecase.app.populations.filters import describe_filter
from voicecase.app.populations.selections import describe_selection, select_recordings
from voicecase.app.validations.schemas import SetupPlan
from voicecase.engine.errors import Refusal
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.recording import SIDES, Recording, Side, Snapshot
from voicecase.pipeline.validation.split import (
    can_combine,
    on_their_sides,
    share_speakers,
    split_speakers,
)
from voicecase.reports.wording import counted, isolated


@dataclass(frozen=True)
class Selection:
    train: Sequence[Recording]
    test: Sequence[Recording]
    training_population_id: UUID
    styles: dict[Side, str]
    """Empty for any."""
    style_options: dict[Side, tuple[str, ...]]
    """Where the exhibits decide a side's style, those that the population has."""
    combines: bool
    """Whether its test speakers have the sessions that were wanted."""
    sentences: list[str]
    """How the recordings were selected."""

    @property
    def sha256s(self) -> set[str]:
        return {each.sha256 for each in (*self.train, *self.test)}


def select_speakers(
    db: Session,
    site: Site,
    population_id: UUID,
    plan: SetupPlan,
    exhibits: Sequence[Snapshot],
    sessions: int,
) -> Selection:
    """`sessions` is how many a same-speaker trial would take, if the speakers have them."""
    filtered = select_recordings(db, site, population_id, plan.filter)
    sentences = describe_selection(db, population_id, plan.filter)
    chosen = dict(zip(SIDES, (plan.questioned_style, plan.known_style), strict=True))
    options = {side: _styles_on(side, filtered) for side in SIDES if chosen[side] is None}
    styles = {s: chosen[s] or own_style(exhibits, s, options.get(s, ())) for s in SIDES}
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
    test = relevant
    if plan.training_population_id:
        if plan.test_filter:
            raise Refusal("With another training population, every selected speaker is tested.")
        train, said = _other_population(db, site, plan.training_population_id, plan, relevant)
    elif plan.test_filter:
        picked = {r.speaker for r in select_recordings(db, site, population_id, plan.test_filter)}
        train, test = (
            [r for r in relevant if (r.speaker in picked) == own] for own in (False, True)
        )
        said = ["The practitioner chose the test speakers, and the rest train the system."]
        said += [f"Test speakers: {rule}" for rule in describe_filter(plan.test_filter)]
    else:
        share = share_speakers if plan.rotate else split_speakers
        train, test = share(relevant, sessions=sessions if can_combine(relevant, sessions) else 2)
        rotated = any(each.fold for each in test)
        said = [
            _ROTATED if rotated else "The application split the speakers into training and test."
        ]
    combines = can_combine(test if plan.test_filter else relevant, sessions)
    trained_on = plan.training_population_id or population_id
    return Selection(train, test, trained_on, styles, options, combines, sentences + said)


_ROTATED = (
    "The speakers were too few to split, so the application rotated them through training and test."
)


def own_style(exhibits: Sequence[Snapshot], side: Side, options: Sequence[str]) -> str:
    """The one style that a side's exhibits state, if the population has that and others."""
    own = {label_key(each.attributes.get("style", "")) for each in exhibits if each.side == side}
    own.discard("")
    offered = {label_key(style): style for style in options}
    return offered.get(own.pop(), "") if len(own) == 1 and len(offered) > 1 else ""


def _styles_on(side: Side, recordings: Sequence[Recording]) -> tuple[str, ...]:
    serving = (each for each in recordings if each.side in (None, side))
    return tuple(sorted({each.attributes.get("style", "") for each in serving}))


def _other_population(
    db: Session, site: Site, population_id: UUID, plan: SetupPlan, test: Sequence[Recording]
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
