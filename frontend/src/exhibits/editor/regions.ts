/** Sets of time. A list of regions is always sorted, and its members neither touch nor overlap. */

import type { Region } from "../plugins";

export const region = (start_s: number, end_s: number): Region => ({ start_s, end_s });
export const lengthS = (each: Region) => each.end_s - each.start_s;
export const totalS = (regions: Region[]) => regions.reduce((sum, each) => sum + lengthS(each), 0);
export const byStart = (a: Region, b: Region) => a.start_s - b.start_s || a.end_s - b.end_s;

export function union(...lists: Region[][]): Region[] {
  const result: Region[] = [];
  for (const each of lists.flat().sort(byStart)) {
    const last = result.at(-1);
    if (last && each.start_s <= last.end_s) last.end_s = Math.max(last.end_s, each.end_s);
    else if (lengthS(each) > 0) result.push(region(each.start_s, each.end_s));
  }
  return result;
}

export function without(regions: Region[], holes: Region[]): Region[] {
  const result: Region[] = [];
  let first = 0;
  for (const each of regions) {
    let start = each.start_s;
    while (first < holes.length && holes[first]!.end_s <= start) first++;
    for (let n = first; n < holes.length && holes[n]!.start_s < each.end_s; n++) {
      if (holes[n]!.start_s > start) result.push(region(start, holes[n]!.start_s));
      start = holes[n]!.end_s;
    }
    if (start < each.end_s) result.push(region(start, each.end_s));
  }
  return result;
}

export function within(regions: Region[], span: Region): Region[] {
  return without(regions, [region(-Infinity, span.start_s), region(span.end_s, Infinity)]);
}

export function regionAt<Each extends Region>(regions: Each[], timeS: number): Each | undefined {
  return regions.find((each) => each.start_s <= timeS && timeS <= each.end_s);
}

/** How much of the regions lies before a time. */
export const elapsedS = (regions: Region[], timeS: number) =>
  totalS(within(regions, region(0, timeS)));

/** The time by which so much of the regions has passed. */
export function timeAfter(regions: Region[], seconds: number): number {
  let leftS = Math.max(0, seconds);
  for (const each of regions) {
    if (leftS < lengthS(each)) return each.start_s + leftS;
    leftS -= lengthS(each);
  }
  return regions.at(-1)?.end_s ?? 0;
}
