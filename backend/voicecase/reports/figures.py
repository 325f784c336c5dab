"""One description of a figure, which plotly draws on screen and matplotlib in files."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import ConfigDict, Field, model_validator

from voicecase.engine.settings import Frozen

Dash: TypeAlias = Literal["solid", "dash", "dot", "dashdot", "longdash"]
Marker: TypeAlias = Literal["circle", "square", "triangle-up", "diamond", "x", "triangle-down"]
Values: TypeAlias = tuple[float, ...]
LOW_AND_HIGH = Field(min_length=2, max_length=2)

COLOURS = ("#0b5394", "#c24e00", "#00795c", "#8e3b8e", "#7a5c00", "#2b8cbe", "#b0173a")
DASHES: tuple[Dash, ...] = ("solid", "dash", "dashdot", "dot", "longdash")
MARKERS: tuple[Marker, ...] = ("circle", "square", "triangle-up", "diamond", "x", "triangle-down")


class Shown(Frozen):
    """Goes to the browser whole, so its schema promises the fields that have defaults too."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Style(Shown):
    colour: str
    dash: Dash = "solid"
    marker: Marker = "circle"
    width: float = 1.8
    """In points."""


def style(number: int) -> Style:
    """Styles that differ in dash and marker as well as colour, so that print keeps them apart."""
    return Style(
        colour=COLOURS[number % len(COLOURS)],
        dash=DASHES[number % len(DASHES)],
        marker=MARKERS[number % len(MARKERS)],
    )


REFERENCE = Style(colour="#666666", dash="dot", width=1.3)
EMPHASIS = Style(colour="#111111", marker="diamond", width=2.2)


class Tick(Shown):
    value: float
    label: str


class Axis(Shown):
    label: str
    scale: Literal["linear", "log"] = "linear"
    range: Annotated[Values, LOW_AND_HIGH] | None = None
    """In the data's own units, on a log scale too."""
    ticks: tuple[Tick, ...] = ()
    """For categories and transformed scales. Without any, they are chosen automatically."""


class Series(Shown):
    label: str
    """For the legend. An empty label keeps the series out of it."""
    x: Values
    y: Values
    style: Style
    draw: Literal["line", "points", "line_and_points", "steps_after", "steps_before"] = "line"
    """`steps_after` holds each y until the next x, and `steps_before` since the last."""
    y_range: Annotated[tuple[Values, ...], LOW_AND_HIGH] | None = None
    """The low and the high end at each point."""
    x_range: Annotated[tuple[Values, ...], LOW_AND_HIGH] | None = None
    ranges_as: Literal["bars", "band"] = "bars"
    notes: tuple[str, ...] = ()
    """What to say of each point under the pointer, in place of its coordinates."""

    @model_validator(mode="after")
    def _one_value_a_point(self) -> Self:
        columns = (self.y, *(self.y_range or ()), *(self.x_range or ()), self.notes or self.x)
        if any(len(column) != len(self.x) for column in columns):
            raise ValueError("every column of a series needs one value for each x")
        return self


class Mark(Shown):
    """A straight line across the figure, at one value of an axis."""

    axis: Literal["x", "y"] = "x"
    value: float
    label: str = ""
    style: Style = REFERENCE


class Figure(Shown):
    name: str
    """A short lower-case name, for files and addresses."""
    title: str
    caption: str
    """How to read it, in plain words."""
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    marks: tuple[Mark, ...] = ()
