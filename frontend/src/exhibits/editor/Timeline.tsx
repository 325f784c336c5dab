import { Loader } from "@mantine/core";
import {
  type RefObject,
  Suspense,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
} from "react";

import { errorMessage } from "../../api/client";
import { Canvas } from "../../recordings/Canvas";
import {
  drawFrequencies,
  drawSpectrogram,
  drawTimes,
  drawWaveform,
  xOf,
} from "../../recordings/drawing";
import { formatTime } from "../../recordings/time";
import { useTiles } from "../../recordings/useTiles";
import { type EditorContext, plugins } from "../plugins";
import classes from "./Editor.module.css";
import {
  drawMarks,
  drawSelection,
  INK,
  RULER,
  SPECTROGRAM,
  timelineHeight,
  WAVEFORM,
} from "./lanes";
import { region } from "./regions";
import type { EditorState } from "./useEditor";
import { useGestures } from "./useGestures";

/** The strongest formants lie about this far below the speech level, as density per hertz. */
const BLACK_BELOW_LEVEL_DB = 19;

interface Props {
  editor: EditorState;
  context: EditorContext;
  surface: RefObject<HTMLDivElement | null>;
}

export function Timeline({ editor, context, surface }: Props) {
  const { view, display, inspection } = editor;
  const { width, channel } = context;
  const settings = `max_frequency_hz=${display.maxFrequencyHz}&window_ms=${display.windowMs}`;
  const { tiles, busy, error } = useTiles(
    `${editor.url}/tile?channel=${channel}&${settings}`,
    view,
    width,
  );
  const { handlers, draft, hover } = useGestures(editor, width);
  const levelDb = inspection.quality[channel - 1]!.level_dbfs;
  const [frame, height] = [{ ...view, width }, timelineHeight(draft)];

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      const x = event.clientX - surface.current!.getBoundingClientRect().left;
      editor.zoom(2 ** (event.deltaY / 200), x / width);
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      editor.scroll(sideways / width);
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

  const drawSound = (pen: CanvasRenderingContext2D) => {
    const blackDb = Math.max(levelDb, -80) - BLACK_BELOW_LEVEL_DB;
    drawWaveform(pen, tiles, { ...frame, ...WAVEFORM }, 2 * 10 ** (levelDb / 20), INK.sound);
    drawSpectrogram(pen, tiles, { ...frame, ...SPECTROGRAM }, blackDb, display.rangeDb);
    drawTimes(pen, { ...frame, ...RULER });
    drawMarks(pen, frame, draft, editor.proposed, inspection.damage);
    drawSelection(pen, { ...frame, top: 0, height }, editor.selection);
    pen.textAlign = "left";
    drawFrequencies(pen, { ...frame, ...SPECTROGRAM }, display.maxFrequencyHz);
  };
  const up = hover ? 1 - (hover.y - SPECTROGRAM.top) / SPECTROGRAM.height : -1;
  return (
    <div
      ref={surface}
      role="application"
      aria-label="Waveform and spectrogram"
      aria-describedby="editor-hint"
      aria-busy={busy}
      tabIndex={0}
      className={classes.timeline}
      style={{ cursor: hover?.grips ? "ew-resize" : "crosshair" }}
      {...handlers}
    >
      <Canvas width={width} height={height} draw={drawSound} />
      <div className={classes.overlay} style={SPECTROGRAM}>
        <Suspense>
          {plugins.map(({ Overlay }, index) => Overlay && <Overlay key={index} {...context} />)}
        </Suspense>
      </div>
      {editor.playback.playing && <Playhead editor={editor} width={width} />}
      <div className={classes.readout}>
        {error ? <span role="alert">{errorMessage(error)}</span> : busy && <Loader size={12} />}
        {hover && formatTime(hover.timeS)}
        {up >= 0 && up <= 1 && ` · ${Math.round(up * display.maxFrequencyHz)} Hz`}
      </div>
    </div>
  );
}

/** It moves at every frame without a render, and turns the page when it reaches the edge. */
function Playhead({ editor, width }: { editor: EditorState; width: number }) {
  const line = useRef<HTMLDivElement>(null);
  const move = useEffectEvent((lastS: number | null) => {
    const timeS = editor.playback.transport.positionS;
    const x = timeS === null ? -1 : xOf(timeS, { ...editor.view, width });
    line.current!.style.transform = `translateX(${x}px)`;
    if (timeS === null) return null;
    // If the last position is out of view too, the user has scrolled away on purpose.
    const shown = (eachS: number) => editor.view.startS <= eachS && eachS <= editor.view.endS;
    const following = lastS === null || shown(lastS);
    if (following && !shown(timeS)) editor.reveal(region(timeS, timeS));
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
  return <div ref={line} className={classes.playhead} />;
}
