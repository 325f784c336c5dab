/** The stretch of time that is on screen. */
export interface View {
  startS: number;
  endS: number;
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(highest, Math.max(lowest, value));
}

/** 1:02:03.450, with hours only where there are any. */
export function formatTime(seconds: number, decimals = 3): string {
  const scale = 10 ** decimals;
  const ticks = Math.round(seconds * scale);
  const minutes = Math.floor(ticks / (60 * scale));
  const rest = ((ticks % (60 * scale)) / scale).toFixed(decimals);
  const tail = rest.padStart(decimals ? decimals + 3 : 2, "0");
  if (minutes < 60) return `${minutes}:${tail}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${tail}`;
}

/** Seconds, or minutes and seconds, or hours too, with a decimal point or comma. */
export function parseTime(text: string): number | null {
  const typed = text.trim().replace(",", ".");
  if (!/^(\d+:){0,2}(\d+\.?\d*|\.\d+)$/.test(typed)) return null;
  return typed.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
}
