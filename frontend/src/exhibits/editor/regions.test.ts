import { expect, test } from "vitest";

import type { Region } from "../plugins";
import { region, totalS, union, within, without } from "./regions";

/** Seeded stretches on a grid of whole seconds, so that a set of time is a set of numbers. */
function* examples(): Generator<[Region[], Region[]]> {
  let state = 1;
  const below = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
  const some = () =>
    Array.from({ length: below(6) }, () => below(30)).map((start) =>
      region(start, start + below(8)),
    );
  for (let n = 0; n < 300; n++) yield [some(), some()];
}

function seconds(regions: Region[]): number[] {
  const all = Array.from({ length: 40 }, (_, second) => second);
  return all.filter((second) =>
    regions.some((each) => each.start_s <= second && second < each.end_s),
  );
}

function isTidy(regions: Region[]): boolean {
  return regions.every(
    (each, n) => each.start_s < each.end_s && (regions[n - 1]?.end_s ?? -1) < each.start_s,
  );
}

test("a union holds exactly the time of its parts, and changes none of them", () => {
  for (const [one, other] of examples()) {
    const before = structuredClone([one, other]);
    const both = union(one, other);
    expect(seconds(both)).toEqual(seconds([...one, ...other]));
    expect(isTidy(both)).toBe(true);
    expect(totalS(both)).toBe(seconds(both).length);
    expect([one, other]).toEqual(before);
  }
});

test("taking holes out leaves exactly the rest", () => {
  for (const [one, other] of examples()) {
    const rest = without(union(one), union(other));
    expect(seconds(rest)).toEqual(
      seconds(one).filter((second) => !seconds(other).includes(second)),
    );
    expect(isTidy(rest)).toBe(true);
  }
});

test("a span cuts the regions at its ends", () => {
  expect(within([region(0, 4), region(6, 9), region(12, 13)], region(2, 7))).toEqual([
    region(2, 4),
    region(6, 7),
  ]);
});
