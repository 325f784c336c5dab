import { type CSSProperties, useEffectEvent, useLayoutEffect, useRef } from "react";

import { xOf } from "./drawing";
import type { Transport } from "./transport";
import type { Viewing } from "./useView";

const LINE: CSSProperties = {
  position: "absolute",
  insetBlock: 0,
  left: -1,
  width: 2,
  background: "#d92020",
  pointerEvents: "none",
};

interface Props {
  transport: Transport;
  viewing: Viewing;
  width: number;
}

/** It moves at every frame without a render, and turns the page when it reaches the edge. */
export function Playhead({ transport, viewing, width }: Props) {
  const line = useRef<HTMLDivElement>(null);
  const move = useEffectEvent((lastS: number | null) => {
    const timeS = transport.positionS;
    const x = timeS === null ? -1 : xOf(timeS, { ...viewing.view, width });
    line.current!.style.transform = `translateX(${x}px)`;
    if (timeS === null) return null;
    // If the last position is out of view too, the user has scrolled away on purpose.
    const shown = (eachS: number) => viewing.view.startS <= eachS && eachS <= viewing.view.endS;
    const following = lastS === null || shown(lastS);
    if (following && !shown(timeS)) viewing.reveal({ start_s: timeS, end_s: timeS });
    return timeS;
  });
  // A layout effect ends with the element, so no frame can come in between.
  useLayoutEffect(() => {
    let lastS: number | null = null;
    let request = requestAnimationFrame(function tick() {
      lastS = move(lastS);
      request = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(request);
  }, []);
  return <div ref={line} style={LINE} />;
}
