"""Second voices in an analysis's markings (rule 13): what was heard, and the reasons given."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import AnalysisInputs
from voicecase.app.exhibits.markings import as_segments
from voicecase.app.exhibits.tables import MarkingVersion
from voicecase.pipeline.checks.voices import require_one_voice
from voicecase.pipeline.results import Fit, SecondVoice
from voicecase.pipeline.speech.utterances import Utterance


def keep_findings(db: Session, inputs: AnalysisInputs, fits: Iterable[Fit]) -> None:
    """On the markings themselves, so that no other analysis can pass over them."""
    found = {each.source: each.spans for fit in fits for each in fit.second_voices or ()}
    for marking_id, each in zip(inputs.marking_ids, inputs.markings, strict=True) if found else ():
        if spans := found.get(Utterance(each.recording(Path()), None).source):
            own = select(MarkingVersion).filter_by(
                marking_id=marking_id, version=each.marking_version
            )
            db.scalars(own).one().second_voice = [span[:2] for span in spans]


def with_second_voice(db: Session, inputs: AnalysisInputs) -> Iterator[tuple[int, MarkingVersion]]:
    """The place and the version of each of its markings in which one was heard."""
    heard = (
        MarkingVersion.second_voice.is_not(None),
        MarkingVersion.marking_id.in_(inputs.marking_ids),
    )
    versions = {
        (v.marking_id, v.version): v for v in db.scalars(select(MarkingVersion).where(*heard))
    }
    for place, each in enumerate(inputs.markings):
        if version := versions.get((inputs.marking_ids[place], each.marking_version)):
            yield place, version


def with_reasons(db: Session, inputs: AnalysisInputs) -> AnalysisInputs:
    """With the reasons that have been given, or a refusal while one is lacking."""
    taken = list(inputs.markings)
    for place, version in with_second_voice(db, inputs):
        spans, reason = as_segments(version.second_voice or ()), version.one_voice
        require_one_voice(
            [SecondVoice(name=taken[place].name, source="", spans=spans, reason=reason)]
        )
        taken[place] = taken[place].model_copy(update={"one_voice": reason})
    return inputs.model_copy(update={"markings": tuple(taken)})
