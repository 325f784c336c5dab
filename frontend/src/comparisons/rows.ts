/** Ordering and colouring the comparisons of an analysis. */

import type { Schemas } from "../api/client";

export type Row = Schemas["ComparisonRow"];
export type SortKey =
  "questioned" | "reference" | "known_speaker" | "questioned_s" | "known_s" | "cllr" | "log10_lr";
export interface Order {
  key: SortKey;
  rising: boolean;
}

const natural = new Intl.Collator("en", { numeric: true });

/** Rows without a value come last, whichever way the others run. */
export function sorted(rows: Row[], { key, rising }: Order): Row[] {
  return [...rows].sort((one, other) => {
    const [a, b] = [one[key], other[key]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const step = typeof a === "number" ? a - Number(b) : natural.compare(a, String(b));
    return rising ? step : -step;
  });
}

/** A line for each questioned voice, with a cell for each other speaker. */
export function matrixOf(rows: Row[], columns: number): Row[][] {
  return Array.from({ length: rows.length / columns }, (_, n) =>
    rows.slice(n * columns, (n + 1) * columns),
  );
}

/** Blue towards one speaker, and orange towards two. Both stay light enough for dark text. */
export function shade(log10Lr: number | null): string {
  if (log10Lr === null) return "transparent";
  const strength = Math.min(1, Math.abs(log10Lr) / 3) * 0.75;
  return `rgb(${log10Lr > 0 ? "51 154 240" : "255 146 43"} / ${strength.toFixed(2)})`;
}

export function standing({ lr, refusal }: Row): string {
  return lr ?? (refusal ? "Refused" : "Not compared");
}
