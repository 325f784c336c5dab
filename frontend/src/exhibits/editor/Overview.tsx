import type { PointerEvent } from "react";

import { Canvas } from "../../recordings/Canvas";
import { drawWaveform } from "../../recordings/drawing";
import { useTiles } from "../../recordings/useTiles";
import classes from "./Editor.module.css";
import { boxes, INK } from "./layout";
import { region } from "./regions";
import type { EditorState } from "./useEditor";

const HEIGHT = 40;
const STRIP = 5;

/** The whole recording with its marking, and a window on it that the pointer moves. */
export function Overview({ editor, width }: { editor: EditorState; width: number }) {
  const { draft, view, durationS } = editor;
  const frame = { startS: 0, endS: durationS, width };
  const { tiles } = useTiles(`${editor.url}/tile?channel=${editor.channel}`, frame, width / 2);
  const follow = (event: PointerEvent) => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const x = event.clientX - event.currentTarget.getBoundingClientRect().left;
    editor.centre((x / width) * durationS);
  };
  const draw = (pen: CanvasRenderingContext2D) => {
    drawWaveform(pen, tiles, { ...frame, top: 0, height: HEIGHT - STRIP }, 0, "#91a3b8");
    for (const kind of ["speech", "noise"] as const) {
      pen.fillStyle = INK[kind];
      for (const box of boxes(draft[kind], frame))
        pen.fillRect(box.left, HEIGHT - STRIP, box.width, STRIP);
    }
    pen.strokeStyle = INK.sound;
    pen.lineWidth = 2;
    for (const box of boxes([region(view.startS, view.endS)], frame)) {
      pen.strokeRect(box.left + 1, 1, Math.max(2, box.width - 2), HEIGHT - 2);
    }
  };
  return (
    <div
      className={classes.overview}
      title="The whole recording. Click or drag to move the view."
      onPointerDown={follow}
      onPointerMove={follow}
    >
      <Canvas width={width} height={HEIGHT} draw={draw} />
    </div>
  );
}
