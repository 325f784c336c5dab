import { expect, test } from "vitest";

import { combined, type Draft, marked, resized } from "./draft";
import { region } from "./regions";

const token = (start_s: number, rejected = false) => ({
  ...region(start_s, start_s + 0.1),
  label: "m",
  rejected,
});
const base: Draft = {
  channel: 1,
  speech: [region(0, 10)],
  noise: [region(20, 25)],
  tokens: [token(1), token(2)],
};

test("a stretch is never both speech and noise", () => {
  const draft = marked(base, "speech", [region(22, 30)]);
  expect([draft.speech, draft.noise]).toEqual([[region(0, 10), region(22, 30)], [region(20, 22)]]);
  expect(resized(base, "noise", region(20, 25), region(8, 25)).speech).toEqual([region(0, 8)]);
});

test("merging keeps what either of us added, and nothing that either removed", () => {
  const mine = marked(marked(base, null, [region(0, 2)]), "speech", [region(30, 31)]);
  const theirs = marked(marked(base, null, [region(8, 10)]), "speech", [region(40, 41)]);
  const expected = [region(2, 8), region(30, 31), region(40, 41)];
  expect(combined(base, mine, theirs).speech).toEqual(expected);
  expect(combined(base, theirs, mine).speech).toEqual(expected);
  expect(combined(base, base, theirs)).toEqual(theirs);
});

test("merging keeps a token's rejection, and its removal", () => {
  const mine = { ...base, tokens: [token(1, true), token(2)] };
  const theirs = { ...base, tokens: [token(1), token(3)] };
  expect(combined(base, mine, theirs).tokens).toEqual([token(1, true), token(3)]);
});
