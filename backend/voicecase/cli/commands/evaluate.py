"""`voicecase evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from voicecase.cli.output import JsonOption, print_metrics


def command(
    trials: Annotated[
        Path, typer.Argument(help="A table with questioned_speaker, known_speaker and log10_lr.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write metrics.json and the plots here.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Compute Cllr and the other metrics of any system's trials."""
    from voicecase.engine.validation.evaluate import evaluate
    from voicecase.formats.tables.trial_table import read_trials

    evaluation = evaluate(read_trials(trials))
    if out:
        from voicecase.reports.evaluation import write_figures

        out.mkdir(parents=True, exist_ok=True)
        (out / "metrics.json").write_text(evaluation.metrics.model_dump_json(indent=2))
        write_figures(evaluation, out)
    print_metrics(evaluation.metrics, as_json)
