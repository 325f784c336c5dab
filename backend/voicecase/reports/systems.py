"""The systems, their settings and their calibration, for an expert who repeats the work."""

from collections.abc import Iterator, Mapping
from typing import Any

from voicecase.engine.calibration.model import Calibration
from voicecase.pipeline.results import ValidationResult
from voicecase.reports.document import (
    Block,
    Column,
    facts,
    subheading,
    table,
)
from voicecase.reports.wording import (
    listed,
    number,
    settings_in_words,
    versions_in_words,
)

MARGIN = (
    "A ratio above 1 is then moved {:g} towards it in log₁₀, in trials and in cases, since a range "
    "of channels is more varied than an exhibit's own. It is moved further where two recordings "
    "may share a channel and the system finds them both unusually far from its training data."
)


def system_blocks(result: ValidationResult) -> Iterator[Block | str | None]:
    for system in result.systems:
        yield subheading(f"{system.label}, version {system.version}")
        yield system.description
        yield facts(
            ("Cllr by itself", number(system.cllr, 3) if len(result.systems) > 1 else ""),
            *((name[:1].upper() + name[1:], choice) for name, choice in system.choices.items()),
        )
        yield settings_table(system.settings)
    yield subheading("Calibration and software")
    shared = result.shared_calibration
    yield facts(
        (
            "Calibration",
            _calibration(result.calibration, "" if not shared else " through separate channels"),
        ),
        (
            "For a shared channel",
            _shared_calibration(shared, len(result.systems)) if shared else "",
        ),
        ("Margin", MARGIN.format(result.margin) if result.margin else ""),
        ("Random seed", str(result.seed)),
        ("Software", versions_in_words(result.versions)),
    )


def _shared_calibration(fitted: Calibration, systems: int) -> str:
    words = _calibration(fitted, " that share a channel")
    if extra := len(fitted.weights) - systems:
        words += (
            f" The last {extra} weights are for how far the system finds the two recordings from "
            "its training data."
        )
    return words


def _calibration(fitted: Calibration, which: str) -> str:
    words = (
        f"Logistic regression, regularised with κ = {fitted.kappa:g}"
        f"{', classes balanced' if fitted.balanced else ''}. Fitted on all trials{which}, "
        "the natural "
        f"logarithm of the ratio has {'weights' if len(fitted.weights) > 1 else 'slope'} "
        f"{listed(f'{weight:.4g}' for weight in fitted.weights)} and offset "
        f"{fitted.offset:.4g}."
    )
    if fitted.bi_gaussianized:
        words += (
            " That value is then bi-Gaussianized: mapped, keeping its order, onto "
            "the distribution of a perfectly calibrated system with "
            f"σ² = {fitted.bi_gaussianized.sigma**2:.4g}."
        )
    return words


def settings_table(settings: Mapping[str, Any]) -> Block | None:
    columns = (
        Column(label="Part"),
        Column(label="Settings, for an expert who repeats the work", share=4),
    )
    return table(columns, settings_in_words(settings))
