import { Loader } from "@mantine/core";
import { type RefObject, Suspense } from "react";

import { errorMessage } from "../../api/client";
import { Canvas } from "../../recordings/Canvas";
import {
  drawFrequencies,
  drawSpectrogram,
  drawTimes,
  drawWaveform,
} from "../../recordings/drawing";
import { Playhead } from "../../recordings/Playhead";
import { formatTime } from "../../recordings/time";
import { useTiles } from "../../recordings/useTiles";
import { useTimeSurface } from "../../recordings/useTimeSurface";
import { type EditorContext, plugins, type Region } from "../plugins";
import classes from "./Editor.module.css";
import {
  drawDoubts,
  drawMarks,
  drawSelection,
  INK,
  RULER,
  SPECTROGRAM,
  timelineHeight,
  WAVEFORM,
} from "./layout";
import type { EditorState } from "./useEditor";
import { useGestures } from "./useGestures";

/** The strongest formants lie about this far below the speech level, as density per hertz. */
const BLACK_BELOW_LEVEL_DB = 19;

interface Props {
  editor: EditorState;
  context: EditorContext;
  surface: RefObject<HTMLDivElement | null>;
  secondVoice: Region[];
}

export function Timeline({ editor, context, surface, secondVoice }: Props) {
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

  useTimeSurface(surface, editor, width);

  const drawSound = (pen: CanvasRenderingContext2D) => {
    const blackDb = Math.max(levelDb, -80) - BLACK_BELOW_LEVEL_DB;
    drawWaveform(pen, tiles, { ...frame, ...WAVEFORM }, 2 * 10 ** (levelDb / 20), INK.sound);
    drawSpectrogram(pen, tiles, { ...frame, ...SPECTROGRAM }, blackDb, display.rangeDb);
    drawTimes(pen, { ...frame, ...RULER });
    drawDoubts(pen, frame, inspection.damage, ["Lost or damaged", "Lost"]);
    drawDoubts(pen, frame, secondVoice, ["A second voice?", "Voice?", "?"]);
    drawMarks(pen, frame, draft, editor.proposed);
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
      {editor.playback.playing && (
        <Playhead transport={editor.playback.transport} viewing={editor} width={width} />
      )}
      <div className={classes.readout}>
        {error ? <span role="alert">{errorMessage(error)}</span> : busy && <Loader size={12} />}
        {hover && formatTime(hover.timeS)}
        {up >= 0 && up <= 1 && ` · ${Math.round(up * display.maxFrequencyHz)} Hz`}
      </div>
    </div>
  );
}
