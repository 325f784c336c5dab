/** The pointer on the timeline: drag to select, drag an edge to move it, click a region to take it. */

import { type MouseEvent, type PointerEvent, useState } from "react";

import { xOf } from "../../recordings/drawing";
import type { Region } from "../plugins";
import { type Kind, resized } from "./draft";
import { isOnTokens, MARKS } from "./layout";
import { lengthS, region, regionAt } from "./regions";
import type { EditorState } from "./useEditor";

const GRAB_PX = 5;
const STILL_PX = 3;

/** `fixedS` is the end that stays where it is. With a `kind`, the other end is a region's. */
type Grip = { fixedS: number } & ({ kind: Kind; region: Region } | { kind?: undefined });

export function useGestures(editor: EditorState, width: number) {
  const { view, selection, select } = editor;
  const [drag, setDrag] = useState<(Grip & { fromX: number; moved: boolean }) | null>(null);
  const [hover, setHover] = useState<{ timeS: number; y: number; grips: boolean } | null>(null);

  const pointOf = (event: MouseEvent) => {
    const box = event.currentTarget.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    return { x, y, timeS: editor.inside(view.startS + (x / width) * (view.endS - view.startS)) };
  };
  const gripAt = (x: number, y: number): Grip | undefined => {
    const near = (timeS: number) => Math.abs(xOf(timeS, { ...view, width }) - x) <= GRAB_PX;
    const wide = (each: Region) =>
      (lengthS(each) / (view.endS - view.startS)) * width > 3 * GRAB_PX;
    const held = (each: Region) => (near(each.start_s) || near(each.end_s)) && wide(each);
    const fixedS = (each: Region) => (near(each.start_s) ? each.end_s : each.start_s);
    if (isOnTokens(y)) return undefined;
    for (const kind of editor.readOnly ? [] : (["speech", "noise"] as const)) {
      const found = editor.draft[kind].find(held);
      if (found) return { kind, region: found, fixedS: fixedS(found) };
    }
    return held(selection) ? { fixedS: fixedS(selection) } : undefined;
  };
  const take = (timeS: number, y: number) => {
    const found = regionAt(isOnTokens(y) ? editor.draft.tokens : editor.stops, timeS);
    select(found?.start_s ?? timeS, found?.end_s);
  };
  const draft =
    drag?.kind && drag.moved
      ? resized(editor.draft, drag.kind, drag.region, selection)
      : editor.draft;

  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      const { x, y, timeS } = pointOf(event);
      event.currentTarget.setPointerCapture(event.pointerId);
      if (event.shiftKey) {
        const later = timeS > (selection.start_s + selection.end_s) / 2;
        const fixedS = later ? selection.start_s : selection.end_s;
        select(fixedS, timeS);
        setDrag({ fixedS, fromX: x, moved: true });
      } else {
        setDrag({ ...(gripAt(x, y) ?? { fixedS: timeS }), fromX: x, moved: false });
      }
    },
    onPointerMove(event: PointerEvent) {
      const { x, y, timeS } = pointOf(event);
      setHover({ timeS, y, grips: gripAt(x, y) !== undefined });
      if (!drag || (!drag.moved && Math.abs(x - drag.fromX) < STILL_PX)) return;
      setDrag({ ...drag, moved: true });
      select(drag.fixedS, timeS);
      if (x < 0 || x > width) editor.scroll(Math.sign(x) * 0.02);
    },
    onPointerUp(event: PointerEvent) {
      const { y, timeS } = pointOf(event);
      setDrag(null);
      if (!drag) return;
      if (drag.moved) {
        if (drag.kind) {
          const to = region(Math.min(drag.fixedS, timeS), Math.max(drag.fixedS, timeS));
          editor.edit(resized(editor.draft, drag.kind, drag.region, to));
        }
      } else if (y >= MARKS.top) {
        take(timeS, y);
      } else {
        select(timeS);
        if (editor.playback.playing) editor.playback.play([region(timeS, editor.durationS)]);
      }
    },
    onPointerCancel: () => setDrag(null),
    onPointerLeave: () => setHover(null),
    onDoubleClick(event: MouseEvent) {
      const { y, timeS } = pointOf(event);
      take(timeS, y);
    },
  };
  return { handlers, draft, hover };
}
