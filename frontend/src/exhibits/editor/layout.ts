/** The layout of the timeline from top to bottom, and the painting of what lies over the sound. */

import { type Box, xOf } from "../../recordings/drawing";
import type { View } from "../../recordings/time";
import type { Region } from "../plugins";
import type { Draft } from "./draft";

export const RULER = { top: 0, height: 20 };
export const WAVEFORM = { top: 20, height: 110 };
export const SPECTROGRAM = { top: 130, height: 250 };
export const MARKS = { top: 380, height: 30 };
const TOKENS = { top: 410, height: 22 };

export const INK = { sound: "#1f4e79", speech: "#1d6b31", noise: "#9c4206", quiet: "#566170" };

export function timelineHeight(draft: Draft): number {
  return TOKENS.top + (draft.tokens.length ? TOKENS.height : 0);
}

export function isOnTokens(y: number): boolean {
  return y >= TOKENS.top;
}

type Pen = CanvasRenderingContext2D;
type Frame = View & { width: number };

export function* boxes<Each extends Region>(regions: Each[], frame: Frame) {
  for (const each of regions) {
    if (each.end_s < frame.startS || each.start_s > frame.endS) continue;
    const left = Math.round(Math.max(-2, xOf(each.start_s, frame)));
    const right = Math.round(Math.min(frame.width + 2, xOf(each.end_s, frame)));
    yield { each, left, width: Math.max(1, right - left) };
  }
}

/** The longest of the texts that fits. */
export function caption(
  pen: Pen,
  texts: string[],
  left: number,
  width: number,
  lane: typeof MARKS,
) {
  const text = width > 8 && texts.find((each) => pen.measureText(each).width + 4 < width);
  if (text) pen.fillText(text, left + width / 2, lane.top + lane.height / 2 + 4);
}

export function drawDoubts(pen: Pen, frame: Frame, regions: Region[], texts: string[]) {
  pen.textAlign = "center";
  for (const { left, width } of boxes(regions, frame)) {
    pen.fillStyle = "rgb(176 32 32 / 18%)";
    pen.fillRect(left, WAVEFORM.top, width, WAVEFORM.height);
    pen.fillStyle = "#b02020";
    caption(pen, texts, left, width, { top: WAVEFORM.top, height: 24 });
  }
}

export function drawMarks(pen: Pen, frame: Frame, draft: Draft, proposed: Region[]) {
  const [top, height] = [MARKS.top + 3, MARKS.height - 6];
  pen.textAlign = "center";
  pen.fillStyle = "#ced4da";
  for (const y of [WAVEFORM.top, SPECTROGRAM.top, MARKS.top]) pen.fillRect(0, y, frame.width, 1);
  pen.setLineDash([3, 2]);
  pen.strokeStyle = pen.fillStyle = INK.quiet;
  for (const { left, width } of boxes(proposed, frame)) {
    pen.strokeRect(left + 0.5, top + 0.5, width - 1, height - 1);
    caption(pen, ["Detected, not marked", "Detected", "?"], left, width, MARKS);
  }
  const names = {
    speech: ["Speaker of interest", "Speaker", "S"],
    noise: ["Noise only", "Noise", "N"],
  };
  for (const kind of ["speech", "noise"] as const) {
    for (const { left, width } of boxes(draft[kind], frame)) {
      pen.fillStyle = INK[kind];
      pen.fillRect(left, top, width, height);
      pen.globalAlpha = 0.13;
      pen.fillRect(left, WAVEFORM.top, width, WAVEFORM.height);
      pen.globalAlpha = 1;
      for (const x of width > 12 ? [left, left + width - 1] : []) {
        pen.fillRect(x, WAVEFORM.top, 1, top - WAVEFORM.top);
      }
      pen.fillStyle = "white";
      caption(pen, names[kind], left, width, MARKS);
    }
  }
  for (const { each, left, width } of boxes(draft.tokens, frame)) {
    pen.fillStyle = each.rejected ? "#f3d9d9" : "#dde8f3";
    pen.fillRect(left, TOKENS.top, Math.max(1, width - 1), TOKENS.height - 3);
    pen.fillStyle = "#1b2430";
    caption(pen, each.rejected ? [`✕ ${each.label}`, "✕"] : [each.label], left, width, TOKENS);
  }
}

export function drawSelection(pen: Pen, box: Box, selection: Region) {
  for (const { left, width } of boxes([selection], box)) {
    pen.fillStyle = "rgb(43 102 200 / 16%)";
    pen.fillRect(left, box.top, width, SPECTROGRAM.top); // a tint would dull the spectrogram
    pen.fillRect(left, MARKS.top, width, box.height);
    pen.fillStyle = "#2b66c8";
    for (const x of [left, left + width - 1]) pen.fillRect(x, box.top, 1, box.height);
  }
}
