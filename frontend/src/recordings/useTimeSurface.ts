import { type RefObject, useEffect, useEffectEvent } from "react";

import type { Viewing } from "./useView";

/** It takes the focus and comes into view, and the wheel scrolls and zooms it. */
export function useTimeSurface(
  surface: RefObject<HTMLElement | null>,
  viewing: Viewing,
  width: number,
) {
  const onWheel = useEffectEvent((event: WheelEvent) => {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      const x = event.clientX - surface.current!.getBoundingClientRect().left;
      viewing.zoom(2 ** (event.deltaY / 200), x / width);
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      viewing.scroll(sideways / width);
    } else return;
    event.preventDefault();
  });
  useEffect(() => {
    // React's own wheel listeners are passive, so could not keep the page from zooming.
    const [element, listener] = [surface.current!, (event: WheelEvent) => onWheel(event)];
    element.addEventListener("wheel", listener, { passive: false });
    element.focus({ preventScroll: true });
    element.closest("section")?.scrollIntoView({ block: "nearest" });
    return () => element.removeEventListener("wheel", listener);
  }, [surface]);
}
