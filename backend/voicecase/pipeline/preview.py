"""What a design would do, from its recordings' descriptions alone."""

from collections.abc import Sequence

from voicecase.engine.calibration.cross_validation import require_feasible
from voicecase.engine.calibration.settings import for_fusion
from voicecase.engine.errors import Refusal
from voicecase.formats.cells import label_key
from voicecase.pipeline.design import Design
from voicecase.pipeline.protocol import ADVISED_TEST_SPEAKERS, Protocol, plan_trials
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import Counts, Preview
from voicecase.pipeline.screening import require_enough_training, require_separate_speakers
from voicecase.pipeline.takes import Take, takes_of


def preview(design: Design) -> Preview:
    train = takes_of(design.train, design.conditions, for_training=True)
    test = takes_of(design.test, design.conditions, for_training=False)
    protocol, refusal = plan_trials([], (), {}), None
    try:
        protocol = plan_trials(test, design.paired_by, design.combined)
        require_sound(design, train, protocol)
    except Refusal as error:
        refusal = str(error)
    warnings = () if refusal else warnings_of(design, protocol)
    return Preview(counts=counts_of(train, protocol), warnings=warnings, refusal=refusal)


def require_sound(design: Design, train: Sequence[Take], protocol: Protocol) -> None:
    names = [system.name for system in design.systems]
    if not names or len(set(names)) < len(names):
        raise Refusal("Choose one system, or several different ones to fuse.")
    inferred = [condition for condition in design.conditions.values() if condition.inferred]
    if design.sharing == "shared" and design.conditions and len(inferred) < len(SIDES):
        raise Refusal(
            "A shared channel makes any two people sound alike, and is allowed for only where "
            "both conditions are inferred. Infer both, narrowed by what you know."
        )
    require_separate_speakers(design.train, design.test)
    protocol.require_enough()
    require_enough_training(train)
    settings = for_fusion(system.calibration for system in design.systems)
    require_feasible(len(protocol.pairs.same), len(protocol.pairs.speakers), len(names), settings)


def counts_of(train: Sequence[Take], protocol: Protocol) -> Counts:
    return Counts(
        train_speakers=len({take.recording.speaker for take in train}),
        train_recordings=len({take.source for take in train}),
        test_speakers=len(protocol.pairs.speakers),
        test_speakers_with_two_sessions=protocol.repeated_speakers,
        questioned_recordings=len(protocol.takes["questioned"]),
        known_recordings=len(protocol.takes["known"]),
        same_trials=int(protocol.pairs.same.sum()),
        different_trials=int((~protocol.pairs.same).sum()),
        distinct=protocol.distinct(),
    )


def warnings_of(design: Design, protocol: Protocol) -> tuple[str, ...]:
    warnings = []
    if protocol.repeated_speakers < ADVISED_TEST_SPEAKERS:
        warnings.append(
            f"Only {protocol.repeated_speakers} test speakers have same-speaker trials. With fewer "
            f"than {ADVISED_TEST_SPEAKERS}, the metrics are uncertain and the likelihood ratio is "
            "capped tightly."
        )
    for column in {"sex", "gender"} - set(design.paired_by):
        if len({label_key(r.attributes.get(column, "")) for r in design.test} - {""}) > 1:
            warnings.append(
                f"The test speakers differ in {column}, and trials pair them all. Such trials are "
                f"easy, which raises the ratio. If the questioned speaker's {column} is evident, "
                "select the population by it, or match on it."
            )
    return tuple(sorted(warnings))
