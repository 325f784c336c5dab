import { expect, test } from "vitest";

import { readNumber } from "./numbers";

test("numbers are read as people type them", () => {
  const typed = ["8,000", "16 000", "1,000,000", "0,250", "2,5", "−3.5", "1.250"];
  expect(typed.map((each) => readNumber(each))).toEqual([8000, 16000, 1e6, 0.25, 2.5, -3.5, 1.25]);
  expect(["3,400", "3.400"].map((each) => readNumber(each, true))).toEqual([3400, 3400]);
});

test("what could be two numbers, or none, is never guessed at", () => {
  expect(readNumber("3,400")).toBe("That could be 3400 or 3.4. Type one of those.");
  for (const each of ["", "-", "1,2,3"]) expect(readNumber(each)).toBe("Enter a number.");
});
