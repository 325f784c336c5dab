/** The tiles of app/recordings/tiles.py, which describes their bytes: fetched as needed, and kept. */

import { fetchBytes } from "./fetchBytes";
import { clamp, type View } from "./time";

export const COLUMNS = 256;
export const ROWS = 256;
export const FLOOR_DB = -160;
export const STEP_DB = 0.625;
const MAX_KEPT = 150;
const MAX_IN_FLIGHT = 3;
const FAILURE_PAUSE_MS = 3000;

export interface Tile {
  startS: number;
  columnS: number;
  /** The lowest and the highest sample of each column. */
  peaks: Int16Array;
  spectrogram: Uint8Array;
  painted?: { shades: string; canvas: OffscreenCanvas };
}

const columnS = (level: number) => 0.01 * 2 ** level;

export class TileStore {
  private readonly url: string;
  private readonly kept = new Map<string, Tile>();
  private readonly inFlight = new Set<string>();
  private wanted: [number, number][] = [];
  private onChange = () => {};
  private pausedUntil = 0;
  error: unknown = null;

  /** `url` has the channel and the analysis settings in its query. */
  constructor(url: string) {
    this.url = url;
  }

  get busy(): boolean {
    return this.wanted.length + this.inFlight.size > 0;
  }

  /** The tiles at hand for a view, coarse stand-ins first. `onChange` is called as more arrive. */
  cover(view: View, width: number, onChange: () => void): { rough: Tile[]; fine: Tile[] } {
    const level = clamp(Math.round(Math.log2((view.endS - view.startS) / width / 0.01)), -8, 14);
    const at = (each: number): [number, number][] => {
      const tileS = COLUMNS * columnS(each);
      const first = Math.floor(view.startS / tileS);
      return Array.from({ length: Math.ceil(view.endS / tileS) - first }, (_, n) => [
        each,
        first + n,
      ]);
    };
    const held = (each: number) => at(each).flatMap((key) => this.kept.get(key.join()) ?? []);
    this.onChange = onChange;
    this.wanted = at(level).filter((key) => !this.kept.has(key.join()));
    const rough = this.wanted.length ? [4, 3, 2, 1, -1].flatMap((step) => held(level + step)) : [];
    this.fetchMore();
    return { rough, fine: held(level) };
  }

  release(): void {
    this.wanted = [];
    this.onChange = () => {};
  }

  private fetchMore(): void {
    if (Date.now() < this.pausedUntil) return;
    this.wanted = this.wanted.filter((key) => !this.inFlight.has(key.join()));
    for (const key of this.wanted.splice(0, MAX_IN_FLIGHT - this.inFlight.size))
      void this.fetch(...key);
  }

  private async fetch(level: number, index: number): Promise<void> {
    const key = [level, index].join();
    this.inFlight.add(key);
    try {
      const bytes = await fetchBytes(`${this.url}&level=${level}&index=${index}`);
      this.kept.set(key, {
        startS: index * COLUMNS * columnS(level),
        columnS: columnS(level),
        peaks: new Int16Array(bytes, 0, 2 * COLUMNS),
        spectrogram: new Uint8Array(bytes, 4 * COLUMNS),
      });
      if (this.kept.size > MAX_KEPT) this.kept.delete(this.kept.keys().next().value!);
      this.error = null;
    } catch (error) {
      this.error = error;
      this.pausedUntil = Date.now() + FAILURE_PAUSE_MS;
      setTimeout(() => this.onChange(), FAILURE_PAUSE_MS + 10);
    }
    this.inFlight.delete(key);
    this.onChange();
  }
}
