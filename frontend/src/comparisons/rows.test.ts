import { expect, test } from "vitest";

import { matrixOf, type Row, sorted } from "./rows";

const rows = [
  { place: 0, questioned: "call 10", log10_lr: -1 },
  { place: 1, questioned: "call 2", log10_lr: null },
  { place: 2, questioned: "call 1", log10_lr: 2 },
  { place: 3, questioned: "call 3", log10_lr: 0 },
] as Row[];
const places = (own: Row[]) => own.map((each) => each.place);

test("a refusal comes last in both directions, and is never taken for a ratio of 1", () => {
  expect(places(sorted(rows, { key: "log10_lr", rising: true }))).toEqual([0, 3, 2, 1]);
  expect(places(sorted(rows, { key: "log10_lr", rising: false }))).toEqual([2, 3, 0, 1]);
});

test("numbers in names sort as numbers", () => {
  expect(places(sorted(rows, { key: "questioned", rising: true }))).toEqual([2, 1, 3, 0]);
});

test("the speakers take turns along a line of the matrix", () => {
  expect(matrixOf(rows, 2).map(places)).toEqual([
    [0, 1],
    [2, 3],
  ]);
});
