"""Population recordings that score like the suspect, in case they are the suspect."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from voicecase.engine.progress import silent
from voicecase.pipeline.archive import ValidatedSystem
from voicecase.pipeline.design import Design
from voicecase.pipeline.examining import examine
from voicecase.pipeline.inferring import infer_conditions
from voicecase.pipeline.passages import design_takes
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.results import Lookalike
from voicecase.pipeline.scoring import measurers
from voicecase.pipeline.screening import screen
from voicecase.pipeline.workspace import Workspace

_MOST = 5


def lookalikes(
    system: ValidatedSystem, design: Design, known: Sequence[Recording], workspace: Workspace
) -> list[Lookalike]:
    """The population's speakers whose questioned-side recordings give the known ones an LR above
    1, with the best recording of each, highest first. No questioned exhibit is involved.
    """
    design = replace(design, systems=[each.system for each in system.trained])
    for_training, for_test = measurers(design, workspace)
    heard = design_takes(design, infer_conditions(design, workspace))
    found: list[tuple[float, Recording]] = []
    with workspace.running() as run:
        run = replace(run, progress=silent)
        examined = (examine(system.hearing, "known", each, run).pieces for each in known)
        pieces = [each.representations for each in examined if each]
        suspect = [list(chain(*own)) for own in zip(*pieces, strict=True)]
        if not suspect:
            return []
        for measurer, takes in ((for_training, heard.train), (for_test, heard.test)):
            speakers = {take.recording.speaker for take in takes if take.side != "known"}
            takes = [t for t in takes if t.side != "known" or t.recording.speaker not in speakers]
            takes = screen(measurer.facts(takes, run, "Measuring"), design.systems)[0]
            scores = [
                each.system.score(each.model, each.represent(takes, measurer, run), own, run)
                for each, own in zip(system.trained, suspect, strict=True)
            ]
            log10_lrs = system.validity.calibration.log10_lr(np.mean(scores, axis=2).T)
            found += zip(log10_lrs.tolist(), (take.recording for take in takes), strict=True)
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
