/** Painting tiles and axes. The numbers come from the server; this only turns them into ink. */

import { COLUMNS, FLOOR_DB, ROWS, STEP_DB, type Tile } from "./tiles";
import { clamp, formatTime, type View } from "./time";

type Pen = CanvasRenderingContext2D;

export interface Box extends View {
  width: number;
  top: number;
  height: number;
}

export function xOf(timeS: number, { startS, endS, width }: View & { width: number }): number {
  return ((timeS - startS) / (endS - startS)) * width;
}

function extent(tile: Tile, box: Box): [number, number] {
  const left = Math.round(xOf(tile.startS, box));
  return [left, Math.round(xOf(tile.startS + COLUMNS * tile.columnS, box)) - left];
}

/** The highest sample in view fills the box, unless it is below `quietest` (full scale is 1). */
export function drawWaveform(pen: Pen, tiles: Tile[], box: Box, quietest: number, ink: string) {
  const inView = (tile: Tile) => {
    const column = (timeS: number) => clamp((timeS - tile.startS) / tile.columnS, 0, COLUMNS);
    return [Math.floor(column(box.startS)), Math.ceil(column(box.endS))] as const;
  };
  let peak = Math.max(2, 32768 * quietest);
  for (const tile of tiles) {
    const [first, last] = inView(tile);
    peak = Math.max(peak, ...Array.from(tile.peaks.subarray(2 * first, 2 * last), Math.abs));
  }
  const y = (sample: number) => box.top + (box.height / 2) * (1 - (0.94 * sample) / peak);
  for (const tile of tiles) {
    const [left, width] = extent(tile, box);
    const [first, last] = inView(tile);
    const x = (column: number) => left + (column * width) / COLUMNS;
    pen.clearRect(left, box.top, width, box.height);
    pen.beginPath();
    for (let n = first; n < last; n++) {
      const top = y(tile.peaks[2 * n + 1]!);
      // Reaching to the next column's range joins single samples into a line.
      const next = Math.min(n + 1, COLUMNS - 1);
      const from = Math.min(top, y(tile.peaks[2 * next]!));
      const to = Math.max(y(tile.peaks[2 * n]!), y(tile.peaks[2 * next + 1]!));
      pen.rect(x(n), from - 0.5, width / COLUMNS, to - from + 1);
    }
    pen.fillStyle = ink;
    pen.fill();
  }
}

/** `blackDb` and above is black, and `rangeDb` below it is white. */
export function drawSpectrogram(
  pen: Pen,
  tiles: Tile[],
  box: Box,
  blackDb: number,
  rangeDb: number,
) {
  const shades = [blackDb, rangeDb].join();
  const greys = Uint32Array.from({ length: 256 }, (_, step) => {
    const lightness = clamp((blackDb - FLOOR_DB - step * STEP_DB) / rangeDb, 0, 1);
    return 0xff000000 + 0x010101 * Math.round(255 * lightness);
  });
  for (const tile of tiles) {
    if (tile.painted?.shades !== shades) {
      const image = new ImageData(COLUMNS, ROWS);
      const pixels = new Uint32Array(image.data.buffer);
      tile.spectrogram.forEach((step, index) => (pixels[index] = greys[step]!));
      tile.painted = { shades, canvas: new OffscreenCanvas(COLUMNS, ROWS) };
      tile.painted.canvas.getContext("2d")!.putImageData(image, 0, 0);
    }
    const [left, width] = extent(tile, box);
    pen.drawImage(tile.painted.canvas, left, box.top, width, box.height);
  }
}

export function drawFrequencies(pen: Pen, box: Box, topHz: number) {
  const stepHz = topHz > 12000 ? 4000 : topHz > 6000 ? 2000 : 1000;
  pen.textBaseline = "middle";
  for (let hertz = stepHz; hertz <= topHz; hertz += stepHz) {
    const line = Math.round(box.top + box.height * (1 - hertz / topHz));
    const [text, y] = [`${hertz / 1000} kHz`, Math.max(line, box.top + 8)];
    pen.fillStyle = "rgb(255 255 255 / 85%)";
    pen.fillRect(6, y - 7, pen.measureText(text).width + 6, 14);
    pen.fillStyle = "#1b2430";
    pen.fillRect(0, line, 6, 1);
    pen.fillText(text, 9, y + 1);
  }
}

const TICKS_S = [
  0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600,
];

export function drawTimes(pen: Pen, box: Box) {
  const leastS = (90 * (box.endS - box.startS)) / box.width;
  const stepS = TICKS_S.find((each) => each >= leastS) ?? 3600 * Math.ceil(leastS / 3600);
  const decimals = Math.max(0, Math.ceil(-Math.log10(stepS) - 1e-9));
  pen.fillStyle = "#566170";
  for (let n = Math.ceil(box.startS / stepS); n * stepS < box.endS; n++) {
    const x = Math.round(xOf(n * stepS, box));
    pen.fillRect(x, box.top + 4, 1, box.height - 4);
    pen.fillText(formatTime(n * stepS, decimals), x + 4, box.top + 14);
  }
}
