"""Population recordings that score like the suspect, in case they are the suspect."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from voicecase.engine.progress import silent
from voicecase.pipeline.checks.population import screen
from voicecase.pipeline.comparison.examining import examine
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.results import Lookalike
from voicecase.pipeline.validation.archive import CalibratedSystem
from voicecase.pipeline.validation.scoring import lay_out
from voicecase.pipeline.workspace import Workspace

_MOST = 5


def lookalikes(
    system: CalibratedSystem, design: Design, known: Sequence[Recording], workspace: Workspace
) -> list[Lookalike]:
    """The population's speakers whose questioned-side recordings give the known ones an LR above
    1, with the best recording of each, highest first. No questioned exhibit is involved.
    """
    design = replace(design, systems=[each.system for each in system.trained])
    corpus, heard, _ = lay_out(design, workspace)
    untested = [each for each in heard.train if each.recording.fold is None]
    found: list[tuple[float, Recording]] = []
    with workspace.running() as run:
        run = replace(run, progress=silent)
        examined = (
            examine(system.models, "known", each, run, workspace.exhibit_cache).pieces
            for each in known
        )
        pieces = [each.representations for each in examined if each]
        suspect = [list(chain(*own)) for own in zip(*pieces, strict=True)]
        if not suspect:
            return []
        for measurer, utterances in (
            (corpus.for_training, untested),
            (corpus.for_test, heard.test),
        ):
            speakers = {
                utterance.recording.speaker for utterance in utterances if utterance.side != "known"
            }
            utterances = [
                t for t in utterances if t.side != "known" or t.recording.speaker not in speakers
            ]
            utterances = screen(measurer.facts(utterances, run, "Measuring"), design.systems)[0]
            if not utterances:
                continue
            scores = [
                each.compare(each.represent(utterances, measurer, run), own, run)
                for each, own in zip(system.trained, suspect, strict=True)
            ]
            log10_lrs = system.description.calibration.log10_lr(np.mean(scores, axis=2).T)
            found += zip(
                log10_lrs.tolist(), (utterance.recording for utterance in utterances), strict=True
            )
    best: dict[str, Lookalike] = {}
    for log10_lr, recording in sorted(found, key=lambda pair: -pair[0]):
        if log10_lr > 0 and recording.speaker not in best:
            best[recording.speaker] = Lookalike(
                name=recording.name,
                sha256=recording.sha256,
                speaker=recording.speaker,
                log10_lr=log10_lr,
            )
    return list(best.values())[:_MOST]
