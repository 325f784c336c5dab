"""A case's likelihood ratios, from a validated system."""

from collections.abc import Sequence

from voicecase.engine.errors import Refusal
from voicecase.pipeline.checks.acceptance import require_usable, weakest
from voicecase.pipeline.comparison.matrix import Group, Matrix
from voicecase.pipeline.recording import SIDES, Recording
from voicecase.pipeline.results import Comparison
from voicecase.pipeline.validation.archive import CalibratedSystem
from voicecase.pipeline.workspace import Workspace


def compare(
    system: CalibratedSystem,
    questioned: Group,
    known: Group,
    workspace: Workspace,
    controls: Sequence[Recording] = (),
) -> Comparison:
    """Several recordings on a side are combined, as the validation combined them."""
    [[result]] = compare_all(system, [questioned], [known], workspace, controls)
    if isinstance(result, Refusal):
        raise result
    return result


def compare_all(
    system: CalibratedSystem,
    questioned: Sequence[Group],
    known: Sequence[Group],
    workspace: Workspace,
    controls: Sequence[Recording] = (),
) -> list[list[Comparison | Refusal]]:
    """Every questioned group against every known one. Each recording is heard once.

    `controls` are other people in the same files, each named as its `speaker`.
    """
    description = system.description
    # An archive of version 0.1.0 holds the trials' scores, but not their spreads.
    fitted = description.calibration.with_spreads_of(system.validation["trial_scores"])
    require_usable(
        description.verdict, description.cllr, weakest(fitted, description.shared_calibration)
    )
    if not (questioned and known and all(questioned) and all(known)):
        raise Refusal("A comparison needs a questioned recording and a known recording.")
    matrix = Matrix(system, {"questioned": questioned, "known": known}, workspace, controls)
    with workspace.running():
        rows, columns = (matrix.groups[side] for side in SIDES)
        return [[matrix.cell(q, k) for k in columns] for q in rows]
