"""Figures as SVG and PNG files, drawn by matplotlib."""

from __future__ import annotations

import io
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from voicecase.reports import fonts
from voicecase.reports.figures import Axis, Figure, Series, Style, Values

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis as DrawnAxis

ImageKind: TypeAlias = Literal["svg", "png"]
MEDIA_TYPES: dict[ImageKind, str] = {"svg": "image/svg+xml", "png": "image/png"}

FULL_WIDTH_IN = (6.4, 2.95)
HALF_WIDTH_IN = (3.1, 2.75)
LEGEND_ROW_IN = 0.19
LETTER_IN = 0.075
LONG_LABEL = 42
DASHES = {"solid": (), "dash": (4, 2), "dot": (1, 2), "dashdot": (5, 2, 1, 2), "longdash": (8, 3)}
MARKERS = {
    "circle": "o",
    "square": "s",
    "triangle-up": "^",
    "diamond": "D",
    "x": "x",
    "triangle-down": "v",
}
STEPS = {"steps_after": "steps-post", "steps_before": "steps-pre"}
LOOK: dict[Any, Any] = {
    "font.size": 8.5,
    "text.parse_math": False,
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.6,
    "svg.fonttype": "path",
    "svg.hashsalt": "voicecase",
}
_drawing = threading.Lock()  # matplotlib's settings belong to the whole process


def draw(
    figure: Figure, kind: ImageKind, *, titled: bool = True, half_width: bool = False
) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure as Sheet

    content = fonts.tidied(figure.model_dump())
    further, missing = fonts.further_fonts(fonts.texts_in(content))
    figure = Figure.model_validate(fonts.spelt_out(content, missing))
    labels = [each.label for each in figure.series] + [each.label for each in figure.marks]
    columns = 1 if half_width or max(map(len, labels), default=0) > LONG_LABEL else 2
    rows = -(-sum(map(bool, labels)) // columns)
    width_in, height_in = HALF_WIDTH_IN if half_width else FULL_WIDTH_IN
    with _drawing:
        families = ["DejaVu Sans", *map(_family, further)]
        with matplotlib.rc_context(LOOK | {"font.family": families}):
            # Margins in inches, since measuring every label would draw the figure twice.
            letters = max((len(tick.label) for tick in figure.y.ticks), default=0)
            left_in = min(0.3 + LETTER_IN * max(letters, 4), 0.6 * width_in)
            top_in, below_in = 0.35 if titled else 0.08, 0.55 + rows * LEGEND_ROW_IN
            total_in = height_in - 0.55 + below_in + top_in
            sheet = Sheet(figsize=(width_in, total_in))
            sheet.subplots_adjust(
                left=left_in / width_in,
                right=1 - 0.15 / width_in,
                bottom=below_in / total_in,
                top=1 - top_in / total_in,
            )
            axes = sheet.add_subplot()
            _fill(axes, figure, columns)
            if titled:
                axes.set_title(figure.title, loc="left", fontweight="bold")
            output = io.BytesIO()
            metadata = {"Date": None} if kind == "svg" else None
            sheet.savefig(output, format=kind, dpi=200, metadata=metadata)
    return output.getvalue()


@cache
def _family(font: Path) -> str:
    from matplotlib.font_manager import FontProperties, fontManager

    fontManager.addfont(font)
    return FontProperties(fname=font).get_name()


def _fill(axes: Axes, figure: Figure, legend_columns: int) -> None:
    drawn = [(_draw_series(axes, series), series.label) for series in figure.series]
    for mark in figure.marks:
        across = axes.axvline if mark.axis == "x" else axes.axhline
        drawn.append((across(mark.value, **_line(mark.style)), mark.label))
    axes.set_xscale(figure.x.scale)
    axes.set_yscale(figure.y.scale)
    _label(axes.xaxis, figure.x)
    _label(axes.yaxis, figure.y)
    if figure.x.range:
        axes.set_xlim(*figure.x.range)
    if figure.y.range:
        axes.set_ylim(*figure.y.range)
    named = [(handle, label) for handle, label in drawn if label]
    if named:
        axes.figure.legend(
            *zip(*named, strict=True),
            loc="lower center",
            ncols=legend_columns,
            frameon=False,
            handlelength=3,
            borderaxespad=0,
        )


def _label(drawn: DrawnAxis, axis: Axis) -> None:
    from matplotlib import ticker

    drawn.set_label_text(axis.label)
    if axis.scale == "log":
        drawn.set_major_locator(ticker.LogLocator(subs=(1, 2, 5), numticks=12))
        drawn.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
        drawn.set_minor_formatter(ticker.NullFormatter())
    if axis.ticks:
        drawn.set_ticks([tick.value for tick in axis.ticks], [tick.label for tick in axis.ticks])


def _line(style: Style) -> dict[str, Any]:
    dashes = DASHES[style.dash]
    return {
        "color": style.colour,
        "linewidth": 0.8 * style.width,
        "linestyle": (0, dashes) if dashes else "-",
    }


def _draw_series(axes: Axes, series: Series) -> object:
    look, colour = _line(series.style), series.style.colour
    if series.draw in ("points", "line_and_points"):
        look |= {"marker": MARKERS[series.style.marker], "markersize": 5}
        look["markeredgewidth"] = 1.4 if series.style.marker == "x" else 1
    if series.draw == "points":
        look["linestyle"] = "none"
    if series.ranges_as == "band":
        shade: dict[str, Any] = {"color": colour, "alpha": 0.16, "linewidth": 0}
        if series.y_range:
            axes.fill_between(series.x, series.y_range[0], series.y_range[1], **shade)
        if series.x_range:
            axes.fill_betweenx(series.y, series.x_range[0], series.x_range[1], **shade)
    elif series.x_range or series.y_range:
        axes.errorbar(
            series.x,
            series.y,
            xerr=_reach(series.x, series.x_range),
            yerr=_reach(series.y, series.y_range),
            fmt="none",
            ecolor=colour,
            elinewidth=0.9,
            capsize=2.5,
        )
    return axes.plot(series.x, series.y, drawstyle=STEPS.get(series.draw, "default"), **look)[0]


def _reach(values: Values, ends: tuple[Values, ...] | None) -> list[list[float]] | None:
    if ends is None:
        return None
    return [
        [max(value - low, 0) for value, low in zip(values, ends[0], strict=True)],
        [max(high - value, 0) for value, high in zip(values, ends[1], strict=True)],
    ]
