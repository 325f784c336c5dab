import io
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pydantic import ValidationError

from tests.reports.samples import ARABIC, CHINESE, MARKUP
from voicecase.reports.drawing import draw
from voicecase.reports.figures import Axis, Figure, Mark, Series, Tick, style


def figure(label="A", **series):
    line = {"label": label, "x": (100, 1000, 4000), "y": (1, 3, 2), "style": style(0)}
    return Figure(
        name="sample",
        title=label,
        caption="",
        x=Axis(label=label, scale="log"),
        y=Axis(label="y", range=(0, 5), ticks=[Tick(value=1, label=label)]),
        series=[Series(**line | series)],
        marks=[Mark(axis="y", value=4, label=label)],
    )


def ink(png):
    return int((np.asarray(Image.open(io.BytesIO(png)).convert("L")) < 245).sum())


def test_bars_and_bands_are_drawn():
    ends = ((0.5, 2, 1), (2, 4, 3))
    plain = ink(draw(figure(), "png"))
    bars = ink(draw(figure(y_range=ends), "png"))
    band = ink(draw(figure(y_range=ends, ranges_as="band"), "png"))
    assert plain < bars < band


@pytest.mark.filterwarnings("error")  # matplotlib warns of each glyph that it lacks
@pytest.mark.parametrize("label", [CHINESE, ARABIC, MARKUP, r"$\nonsense$", "_a", "\U0010fffd\x07"])
def test_any_label_is_drawn_as_text(label):
    svg = ElementTree.fromstring(draw(figure(label), "svg"))
    assert svg.find(".//*[@id='legend_1']") is not None
    assert not any(element.tag.endswith("}b") for element in svg.iter())


def test_a_figure_gives_the_same_bytes_every_time_and_in_any_thread():
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(draw, [figure()] * 3, ["svg"] * 3))) == 1


def test_styles_differ_without_their_colours():
    assert len({(style(n).dash, style(n).marker) for n in range(30)}) == 30


def test_a_series_needs_a_value_for_each_point():
    with pytest.raises(ValidationError, match="one value for each x"):
        figure(y=(1, 2))
