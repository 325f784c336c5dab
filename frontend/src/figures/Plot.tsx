import Plotly from "plotly.js-basic-dist-min";
import { useEffect, useRef } from "react";

import type { Schemas } from "../api/client";
import { layout, traces } from "./traces";

/** The only module that imports plotly, so that it is fetched when a figure is first shown. */
export default function Plot({ figure, height }: { figure: Schemas["Figure"]; height: number }) {
  const frame = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!frame.current) return;
    void Plotly.react(frame.current, traces(figure), layout(figure), {
      displaylogo: false,
      modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
    });
  }, [figure]);

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      if (element.offsetWidth > 0) Plotly.Plots.resize(element);
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      Plotly.purge(element);
    };
  }, []);

  return <div ref={frame} style={{ height }} role="group" aria-label={figure.title} />;
}
