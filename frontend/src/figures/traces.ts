/** Turns the server's description of a figure into plotly's traces and layout. */
import type { Data, Layout, LayoutAxis, Shape } from "plotly.js";

import type { Schemas } from "../api/client";

type Figure = Schemas["Figure"];
type Series = Schemas["Series"];

const MODES = {
  line: "lines",
  points: "markers",
  line_and_points: "lines+markers",
  steps_after: "lines",
  steps_before: "lines",
} as const;

/** Plotly reads a little HTML in every label. */
const plain = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const line = ({ colour, dash, width }: Schemas["Style"]) => ({ color: colour, dash, width });

function bars(series: Series, values: number[], ends: Series["y_range"]) {
  if (!ends || series.ranges_as !== "bars") return undefined;
  const [low = [], high = []] = ends;
  return {
    type: "data" as const,
    symmetric: false,
    array: values.map((value, at) => (high[at] ?? value) - value),
    arrayminus: values.map((value, at) => value - (low[at] ?? value)),
    color: series.style.colour,
    thickness: 1,
  };
}

function bands(series: Series, group: string): Data[] {
  if (series.ranges_as !== "band") return [];
  const around = ([out = [], back = []]: number[][]) => [...out, ...[...back].reverse()];
  const outlines = [
    series.y_range && { x: around([series.x, series.x]), y: around(series.y_range) },
    series.x_range && { x: around(series.x_range), y: around([series.y, series.y]) },
  ];
  return outlines
    .filter((outline) => !!outline)
    .map((outline) => ({
      ...outline,
      mode: "none",
      fill: "toself",
      fillcolor: `${series.style.colour}29`,
      hoverinfo: "skip",
      legendgroup: group,
      showlegend: false,
    }));
}

export function traces(figure: Figure): Data[] {
  return figure.series.flatMap((series, place) => {
    const steps = series.draw === "steps_after" ? "hv" : "vh";
    const point = series.notes.length ? "%{text}" : "%{x:.3~f}, %{y:.3~f}";
    const trace: Data = {
      type: "scatter",
      name: plain(series.label),
      showlegend: series.label !== "",
      legendgroup: String(place),
      x: [...series.x],
      y: [...series.y],
      text: series.notes.map(plain),
      mode: MODES[series.draw],
      line: { ...line(series.style), shape: series.draw.startsWith("steps") ? steps : "linear" },
      marker: {
        color: series.style.colour,
        symbol: series.style.marker === "x" ? "x-thin-open" : series.style.marker,
        size: 8,
        line: { color: series.style.colour, width: 1.5 },
      },
      error_x: bars(series, series.x, series.x_range),
      error_y: bars(series, series.y, series.y_range),
      hovertemplate: `${point}<extra>%{fullData.name}</extra>`,
    };
    return [...bands(series, String(place)), trace];
  });
}

function axis({ label, scale, range, ticks }: Schemas["Axis"]): Partial<LayoutAxis> {
  return {
    title: { text: plain(label), standoff: 8 },
    type: scale,
    range: range?.map((end) => (scale === "log" ? Math.log10(end) : end)),
    ...(ticks.length > 0 && {
      tickvals: ticks.map((tick) => tick.value),
      ticktext: ticks.map((tick) => plain(tick.label)),
    }),
    minorloglabels: "complete",
    zeroline: false,
    showline: true,
    linecolor: "#555555",
    gridcolor: "#e6e6e6",
    ticks: "outside",
    automargin: true,
  } as Partial<LayoutAxis>;
}

function shape({ axis: along, value, label, style }: Schemas["Mark"]): Partial<Shape> {
  const place =
    along === "x"
      ? { x0: value, x1: value, yref: "paper" as const, y0: 0, y1: 1 }
      : { y0: value, y1: value, xref: "paper" as const, x0: 0, x1: 1 };
  return { type: "line", ...place, line: line(style), name: plain(label), showlegend: !!label };
}

export function layout(figure: Figure): Partial<Layout> {
  return {
    xaxis: axis(figure.x),
    yaxis: axis(figure.y),
    shapes: figure.marks.map(shape),
    showlegend: true,
    legend: { orientation: "h", yref: "container", y: 0, yanchor: "bottom", x: 0, itemwidth: 40 },
    margin: { l: 50, r: 12, t: 28, b: 50 },
    font: { family: "inherit", size: 13, color: "#222222" },
    hovermode: "closest",
    hoverlabel: { namelength: -1 },
    uirevision: figure.name,
  } as Partial<Layout>;
}
