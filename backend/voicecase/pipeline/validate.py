"""Training systems and testing them on other speakers."""

from itertools import product

from voicecase.pipeline.comparison.examining import examine_all, shared_channel, unfit_together
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.validation.concluding import Validation, conclude, run_test
from voicecase.pipeline.workspace import Workspace


def validate(design: Design, workspace: Workspace) -> Validation:
    """Train the design's systems and test them, and test the fit of its exhibits, if it has any.

    The exhibits' voices are not compared.
    """
    tested = run_test(design, workspace)
    like = [(side, each) for side in SIDES for each in design.like.get(side, ())]
    examined = examine_all(tested.models, like, workspace)
    fitting = [each for each in examined if not each.fit.refusal]
    questioned, known = ([each for each in fitting if each.fit.side == side] for side in SIDES)
    pairs = list(product(questioned, known))
    found = shared_channel(tested.models, design.sharing, pairs)
    misfits = filter(None, (unfit_together(tested.models, *pair) for pair in pairs))
    return conclude(tested, found, workspace, [each.fit for each in examined], list(misfits))
