/** Months are spelt out, because 03/04 is a different day in different countries. */

const DAY = { day: "numeric", month: "short", year: "numeric" } as const;
const localDay = new Intl.DateTimeFormat("en-GB", DAY);
const calendarDay = new Intl.DateTimeFormat("en-GB", { ...DAY, timeZone: "UTC" });
const moment = new Intl.DateTimeFormat("en-GB", { ...DAY, hour: "2-digit", minute: "2-digit" });

/** A date with no time is the same day in every time zone. */
export function formatDate(iso: string): string {
  return (iso.includes("T") ? localDay : calendarDay).format(new Date(iso));
}

export function formatDateTime(iso: string): string {
  return moment.format(new Date(iso));
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-GB");
}

export function formatDuration(seconds: number): string {
  if (seconds < 59.95) return `${Number(seconds.toFixed(1))} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatBytes(bytes: number): string {
  const units = ["bytes", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${units[power]}`;
}
