"""`voicecase reproduce`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicecase.cli.output import JsonOption, print_facts, progress_bars, warn
from voicecase.engine.errors import Refusal

if TYPE_CHECKING:
    from voicecase.pipeline.bundles.reproduce import Check, ReproducedAnalysis

UNSIGNED = (
    "The bundle is of a format that has no signature. Ask the laboratory whether its SHA-256 "
    "is the one in the case's history."
)
COMPARE_KEY = " Check that this is the laboratory's key: its case report prints it."
LABELS = {"cllr": "Cllr", "log10_lr": "log10 LR", "log10_lr_unbounded": "log10 LR, uncapped"}


def command(
    bundle: Annotated[Path, typer.Argument(help="A case, as exported from its Report tab.")],
    key: Annotated[
        str | None,
        typer.Option(metavar="FINGERPRINT", help="Refuse it unless this key signed it."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check a case bundle's signature and hashes, and recompute its ratios and metrics."""
    from voicecase.pipeline.bundles.reproduce import TOLERANCE, reproduce
    from voicecase.pipeline.workspace import Workspace

    with progress_bars() as progress:
        result = reproduce(bundle, Workspace(progress=progress), key)
    warn(_printable(f"The software differs: {each}.") for each in result.version_differences)
    if not result.signed_by:
        warn([UNSIGNED])
    checks = [check for analysis in result.analyses for check in analysis.checks]
    if as_json:
        typer.echo(result.model_dump_json(indent=2))
    else:
        case = _printable(result.reference) + (" (synthetic voices)" if result.synthetic else "")
        hashes = "Every file has the hash that was recorded for it."
        signed = f"It holds, and was made by the key {result.signed_by}.{COMPARE_KEY * (not key)}"
        print_facts(
            [
                ("Case", case),
                ("Bundle's SHA-256", result.bundle_sha256),
                ("Files", hashes),
                ("Signature", signed if result.signed_by else "None"),
            ]
        )
        for analysis in result.analyses:
            typer.echo("\n" + _printable(f"Analysis {analysis.number}: {analysis.method}"))
            print_facts((f"  {label}", _printable(text)) for label, text in _facts(analysis))
        if not checks:
            typer.echo("\nThe case has no result to recompute.")
        elif result.reproduced:
            typer.echo(f"\nReproduced: all {len(checks)} values agree within {TOLERANCE}.")
    if not result.reproduced:
        wrong = sum(not check.agrees for check in checks)
        raise Refusal(
            f"Not reproduced: {wrong} of {len(checks)} values differ by more than {TOLERANCE}. Try "
            "the software versions that the bundle records, and ask the laboratory that made it."
        )


def _facts(analysis: "ReproducedAnalysis") -> Iterator[tuple[str, str]]:
    from voicecase.engine.evidence.verbal import format_lr

    if not analysis.metrics:
        yield "Validation", "It never finished, so there is nothing to recompute."
    yield from (
        _row(c) for c in analysis.metrics if c.name.split(" of ")[0] in LABELS or not c.agrees
    )
    if analysis.not_compared:
        yield (
            "Not compared",
            f"{len(analysis.not_compared)} figures, the 95% intervals and the precision (ci95), "
            "were computed by an earlier definition that made them too narrow.",
        )
        yield (
            "Bounds",
            "Checked by their own earlier rule, which counts each pair of speakers twice and "
            "allows about twice today's highest LR.",
        )
    for each in analysis.comparisons:
        yield "Comparison", f"{', '.join(each.questioned)} with {', '.join(each.known)}"
        yield (
            "LR",
            f"Refused: {each.refusal}" if each.log10_lr is None else format_lr(each.log10_lr),
        )
        yield from map(_row, each.checks)


def _row(check: "Check") -> tuple[str, str]:
    then, now = ("none" if v is None else f"{v:.4f}" for v in (check.recorded, check.recomputed))
    verdict = "agrees" if check.agrees else "DIFFERS"
    name, of, which = check.name.partition(" of ")
    return LABELS.get(name, name) + of + which, f"recorded {then}, recomputed {now}: {verdict}"


def _printable(text: str) -> str:
    """A bundle comes from somebody else, so its text must not steer the terminal."""
    return "".join(filter(str.isprintable, text))
