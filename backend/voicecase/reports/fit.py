"""The test of fit, and what was found of a shared channel: in words and as a picture."""

from collections.abc import Iterator, Sequence

from voicecase.engine.evidence.sharing import Sharing
from voicecase.pipeline.checks.voices import second_voice_in_words
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import Fit, ValidationResult
from voicecase.reports.document import Block, bullets, plots, subheading, warning
from voicecase.reports.figures import (
    EMPHASIS,
    REFERENCE,
    Axis,
    Figure,
    Mark,
    Series,
    Tick,
    style,
)
from voicecase.reports.wording import isolated

FIT = (
    "A validation speaks only for recordings like its own. So each exhibit's channel and voice are "
    "measured against the validation's recordings, and one that lies beyond the limit on any "
    "measure gets no likelihood ratio."
)
FOUND: dict[Sharing, str] = {
    "shared": (
        "The exhibits came through one line, device or room, or through channels too alike to tell "
        "apart. That makes any two people sound alike, so the ratio is calibrated on trials that "
        "share a channel."
    ),
    "separate": (
        "The exhibits came through separate channels, so the ratio is calibrated on trials that "
        "do too, with a small allowance for what they may still share."
    ),
    "unknown": (
        "The exhibits' channels are partly alike, and may share a line, device or room. The ratio "
        "is calibrated on trials that share a channel and on trials that do not. Of the values "
        "between them that the exhibits allow, the one nearest to 1 is reported."
    ),
}
_EACH_PAIR = (
    "The method is calibrated on trials that share a channel and on trials that do not. Which "
    "holds is found for each pair of exhibits, and stands with its ratio."
)
_STATED = {"shared": "that they share a channel", "separate": "that their channels are separate"}
_FURTHEST = 2.0
_MOST_LISTED = 12
_NEAR = 0.9
_SIDE_OFFSET = 0.17


def fit_in_words(fit: Fit) -> str:
    """Of an exhibit that fits."""
    near = "; ".join(each.label.lower() for each in fit.checks if each.distance >= _NEAR)
    return f"The channel and the voice of {isolated(fit.name)} fit the validation" + (
        f", though near the limit in: {near}." if near else "."
    )


def fitting_in_words(fits: Sequence[Fit]) -> list[str]:
    """A sentence for each exhibit that fits, or one for all where they are many."""
    fitting = [each for each in fits if not each.refusal]
    if len(fitting) <= _MOST_LISTED:
        return list(map(fit_in_words, fitting))
    return [f"The channels and the voices of {len(fitting):,} exhibits fit the validation."]


def sharing_in_words(result: ValidationResult) -> str:
    if (own := result.sharing) is None:
        return ""
    if own.found:
        words = _EACH_PAIR if own.of_method else FOUND[own.found]
    elif all(side.inferred for side in result.sides.values()):
        words = "The two sides differ so much in bandwidth that they are taken to share no channel."
    else:
        words = (
            "A channel that the exhibits share is allowed for only where both conditions are "
            "inferred. This validation holds only if they share no more than its own trials do."
        )
    if own.stated not in _STATED:
        return words
    who = "The method assumes" if own.of_method else "The practitioner states"
    return f"{words} {who} {_STATED[own.stated]}."


def fit_blocks(result: ValidationResult, name: str = "fit") -> Iterator[Block | str | None]:
    fits = result.fits or ()
    if not fits:
        return
    yield FIT
    yield from map(warning, result.misfits)
    yield from (
        warning(second_voice_in_words(v)) for each in fits for v in each.second_voices or ()
    )
    yield bullets(fitting_in_words(fits))
    if figure := fit_figure(fits):
        yield plots(figure.model_copy(update={"name": name}))
    yield subheading("A shared channel")
    yield sharing_in_words(result)


def fit_figure(fits: Sequence[Fit]) -> Figure | None:
    checked = [each for each in fits if each.checks]
    if not checked:
        return None
    labels = [check.label for check in checked[0].checks]
    usual, exhibits = list[Series](), list[Series]()
    for number, side in enumerate(SIDES):
        if not (own := [each for each in checked if each.side == side]):
            continue
        rows = tuple(len(labels) - n + (1 - 2 * number) * _SIDE_OFFSET for n in range(len(labels)))
        low, middle, high = zip(*(check.usual for check in own[0].checks), strict=True)
        usual.append(
            Series(
                label="" if usual else "The validation's recordings",
                x=middle,
                y=rows,
                x_range=(low, high),
                style=REFERENCE.model_copy(update={"marker": "x", "colour": "#999999"}),
                draw="points",
            )
        )
        checks = [(fit, check) for fit in own for check in fit.checks]
        exhibits.append(
            Series(
                label=f"{side.capitalize()} exhibit{'s' if own[1:] else ''}",
                x=tuple(min(check.distance, _FURTHEST) for _, check in checks),
                y=rows * len(own),
                style=style(number),
                draw="points",
                notes=tuple(
                    f"{fit.name}: {check.distance:.0%} of the limit. {check.detail}".strip()
                    for fit, check in checks
                ),
            )
        )
    right = max(1.25, *(x + 0.06 for each in exhibits for x in each.x))
    return Figure(
        name="fit",
        title="Test of fit",
        caption=(
            "How far each exhibit lies from the validation's recordings, as a share of the limit. "
            "The grey bars hold nine in ten of those recordings themselves. An exhibit to the "
            "right of the line is refused. Anything beyond twice the limit is drawn there."
        ),
        x=Axis(label="Distance (1 is the limit)", range=(0, right)),
        y=Axis(
            label="",
            range=(0.4, len(labels) + 0.6),
            ticks=tuple(Tick(value=len(labels) - n, label=text) for n, text in enumerate(labels)),
        ),
        series=(*usual, *exhibits),
        marks=(Mark(value=1, label="Limit", style=EMPHASIS.model_copy(update={"width": 1.3})),),
    )
