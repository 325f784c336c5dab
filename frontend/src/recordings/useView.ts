import { useState } from "react";

import { clamp, type View } from "./time";
import type { Span } from "./transport";

const NARROWEST_S = 0.04;

export type Viewing = ReturnType<typeof useView>;

export function useView(durationS: number, firstS: number) {
  const [view, setView] = useState<View>({ startS: 0, endS: Math.min(durationS, firstS) });
  const spanOf = (each: View) => each.endS - each.startS;
  const allowed = (spanS: number) => Math.min(durationS, Math.max(NARROWEST_S, spanS));
  const placed = (startS: number, spanS: number): View => {
    const start = clamp(startS, 0, durationS - spanS);
    return { startS: start, endS: start + spanS };
  };
  const centred = (timeS: number, spanS: number) =>
    placed(timeS - allowed(spanS) / 2, allowed(spanS));
  return {
    view,
    /** Move by a share of the view's width. */
    scroll: (share: number) =>
      setView((old) => placed(old.startS + share * spanOf(old), spanOf(old))),
    centre: (timeS: number) => setView((old) => centred(timeS, spanOf(old))),
    /** Widen the view by a factor, keeping the point at a share of its width in place. */
    zoom: (factor: number, share: number) =>
      setView((old) => {
        const spanS = allowed(factor * spanOf(old));
        return placed(old.startS + share * (spanOf(old) - spanS), spanS);
      }),
    zoomTo: (span: Span, margin = 0.1) =>
      setView(
        centred((span.start_s + span.end_s) / 2, (1 + 2 * margin) * (span.end_s - span.start_s)),
      ),
    /** Bring a stretch into view, or its start if it is too long, and keep the zoom. */
    reveal: (span: Span) =>
      setView((old) =>
        span.start_s >= old.startS && span.end_s <= old.endS
          ? old
          : placed(span.start_s - 0.05 * spanOf(old), spanOf(old)),
      ),
  };
}
