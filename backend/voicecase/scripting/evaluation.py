"""The metrics and plots of some trials."""

from pathlib import Path

from voicecase.engine.errors import Refusal
from voicecase.engine.validation import evaluate as engine
from voicecase.engine.validation import results
from voicecase.formats.tables.trial_table import read_trials
from voicecase.scripting.paths import File, existing, write


class Evaluation:
    """How good some LRs are. `metrics` has every figure, with its 95% interval."""

    def __init__(self, evaluation: results.Evaluation) -> None:
        self._evaluation = evaluation
        self.metrics = evaluation.metrics
        self.cllr = self.metrics.cllr
        """0 is perfect, and 1 is no information. None without both kinds of trial."""
        self.bounds = self.metrics.bounds
        """The lowest and highest log10 LR that these trials support."""

    def plot(self, file: File, kind: str = "tippett") -> Path:
        """Save the `tippett`, `ece`, `det` or `calibration` plot as SVG or PNG.

        >>> vc.evaluate("trials.csv").plot("tippett.svg").name
        'tippett.svg'
        """
        from voicecase.reports.drawing import draw
        from voicecase.reports.evaluation import evaluation_figures

        figures = {each.name: each for each in evaluation_figures(self._evaluation)}
        if kind not in figures:
            raise Refusal(
                f"These trials have no plot “{kind}”. They have: {', '.join(figures) or 'none'}."
            )
        if (suffix := Path(file).suffix.lower()) not in (".svg", ".png"):
            raise Refusal(f"A plot is saved as .svg or .png, and not as {Path(file).name}.")
        return write(file, draw(figures[kind], "svg" if suffix == ".svg" else "png"))

    def __repr__(self) -> str:
        own = self.metrics
        cllr = "no Cllr" if self.cllr is None else f"Cllr {self.cllr:.3f}"
        return (
            f"<{type(self).__name__}: {cllr}, from {own.same_trials:,} same-speaker and "
            f"{own.different_trials:,} different-speaker trials of {own.speakers:,} speakers>"
        )


def evaluate(file: File) -> Evaluation:
    """Judge any system's table of questioned_speaker, known_speaker and log10_lr.

    >>> vc.evaluate("trials.csv")
    <Evaluation: Cllr 0..., from ... trials of ... speakers>
    """
    return Evaluation(engine.evaluate(read_trials(existing(file))))
