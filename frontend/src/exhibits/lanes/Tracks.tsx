import { type PointerEvent, type RefObject, useRef } from "react";

import { Canvas } from "../../recordings/Canvas";
import { drawTimes, drawWaveform } from "../../recordings/drawing";
import { Playhead } from "../../recordings/Playhead";
import { clamp } from "../../recordings/time";
import { useTiles } from "../../recordings/useTiles";
import { useTimeSurface } from "../../recordings/useTimeSurface";
import classes from "../editor/Editor.module.css";
import { boxes, caption, INK, RULER } from "../editor/layout";
import { region, regionAt } from "../editor/regions";
import type { LanesState } from "./useLanes";

export const HEAD = 90;
export const ROW = 46;
const COLOURS = ["#1f4e79", "#9c4206", "#1d6b31", "#6b3fa0", "#0b6b75", "#a02454"];
const LEAST_DRAG = 5;

export const colourOf = (lane: number) => COLOURS[(lane - 1) % COLOURS.length]!;

interface Props {
  lanes: LanesState;
  surface: RefObject<HTMLDivElement | null>;
  width: number;
}

/** The waveform, a row for each speaker, and a last row for what is left out. */
export function Tracks({ lanes, surface, width }: Props) {
  const { proposal, view, selection } = lanes;
  const { tiles, busy } = useTiles(`${lanes.url}/tile?channel=${proposal.channel}`, view, width);
  useTimeSurface(surface, lanes, width);
  const pressed = useRef<{ x: number; timeS: number } | null>(null);
  const [frame, height] = [{ ...view, width }, HEAD + ROW * (proposal.lanes.length + 1)];

  const at = (event: PointerEvent) => {
    const x = clamp(event.clientX - event.currentTarget.getBoundingClientRect().left, 0, width);
    return { x, timeS: view.startS + (x / width) * (view.endS - view.startS) };
  };
  const dragged = (event: PointerEvent) => {
    const [from, to] = [pressed.current, at(event)];
    const far = from && Math.abs(to.x - from.x) >= LEAST_DRAG;
    return far ? region(Math.min(from.timeS, to.timeS), Math.max(from.timeS, to.timeS)) : null;
  };
  const draw = (pen: CanvasRenderingContext2D) => {
    drawWaveform(
      pen,
      tiles,
      { ...frame, top: RULER.height, height: HEAD - RULER.height },
      0,
      "#91a3b8",
    );
    drawTimes(pen, { ...frame, ...RULER });
    pen.textAlign = "center";
    const row = (place: number, turns: typeof proposal.doubtful, ink: string, texts: string[]) => {
      const own = { top: HEAD + ROW * place + 8, height: ROW - 16 };
      pen.fillStyle = "#ced4da";
      pen.fillRect(0, own.top - 8, width, 1);
      for (const box of boxes(turns, frame)) {
        pen.fillStyle = ink;
        pen.fillRect(box.left, own.top, box.width, own.height);
        pen.fillStyle = "white";
        caption(pen, texts, box.left, box.width, own);
      }
    };
    proposal.lanes.forEach(({ number, turns }, place) =>
      row(place, turns, colourOf(number), [String(number)]),
    );
    row(proposal.lanes.length, proposal.overlaps, "#adb5bd", []);
    row(proposal.lanes.length, proposal.doubtful, INK.quiet, ["?"]);
    pen.fillStyle = "#ffd43b";
    for (const { each, left, width } of boxes(proposal.uncertain, frame)) {
      const place = proposal.lanes.findIndex(({ number }) => number === each.lane);
      if (place >= 0) pen.fillRect(left, HEAD + ROW * (place + 1) - 13, width, 5);
    }
    for (const box of boxes(selection ? [selection] : [], frame)) {
      pen.fillStyle = "rgb(43 102 200 / 16%)";
      pen.fillRect(box.left, 0, box.width, height);
      pen.fillStyle = "#2b66c8";
      for (const x of [box.left, box.left + box.width - 1]) pen.fillRect(x, 0, 1, height);
    }
  };
  return (
    <div
      ref={surface}
      role="application"
      aria-label="The speakers’ turns"
      aria-describedby="lanes-hint"
      aria-busy={busy}
      tabIndex={0}
      className={classes.timeline}
      style={{ cursor: "pointer" }}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        pressed.current = at(event);
      }}
      onPointerMove={(event) => {
        const span = dragged(event);
        if (span) lanes.select(span);
      }}
      onPointerUp={(event) => {
        if (pressed.current) lanes.visit(dragged(event) ?? regionAt(lanes.turns, at(event).timeS));
        pressed.current = null;
      }}
      onPointerCancel={() => (pressed.current = null)}
    >
      <Canvas width={width} height={height} draw={draw} />
      {lanes.playback.playing && (
        <Playhead transport={lanes.playback.transport} viewing={lanes} width={width} />
      )}
    </div>
  );
}
