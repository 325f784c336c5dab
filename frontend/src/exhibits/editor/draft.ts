/** A marking while it is being edited. Every edit gives a new draft, which makes undo simple. */

import type { Region, Token } from "../plugins";
import { byStart, union, without } from "./regions";

export interface Draft {
  channel: number;
  speech: Region[];
  noise: Region[];
  tokens: Token[];
}

export type Kind = "speech" | "noise";

export function draftOf({ channel, speech, noise, tokens }: Draft): Draft {
  return { channel, speech, noise, tokens };
}

export function sameDraft(one: Draft, other: Draft): boolean {
  return (["channel", "speech", "noise", "tokens"] as const).every(
    (key) => one[key] === other[key] || JSON.stringify(one[key]) === JSON.stringify(other[key]),
  );
}

/** Make these stretches speech, noise only, or (with null) unmarked, whatever they were before. */
export function marked(draft: Draft, kind: Kind | null, stretches: Region[]): Draft {
  const edit = (own: Kind) =>
    own === kind ? union(draft[own], stretches) : without(draft[own], stretches);
  return { ...draft, speech: edit("speech"), noise: edit("noise") };
}

export function resized(draft: Draft, kind: Kind, from: Region, to: Region): Draft {
  return marked({ ...draft, [kind]: without(draft[kind], [from]) }, kind, union([to]));
}

/** Their version, with everything that I added to our common base, and nothing that I removed. */
export function combined(base: Draft, mine: Draft, theirs: Draft): Draft {
  let result = theirs;
  for (const kind of ["speech", "noise"] as const) {
    result = { ...result, [kind]: without(result[kind], without(base[kind], mine[kind])) };
  }
  for (const kind of ["speech", "noise"] as const) {
    result = marked(result, kind, without(mine[kind], base[kind]));
  }
  const name = (token: Token) => [token.start_s, token.end_s, token.label].join();
  const named = (draft: Draft) => new Map(draft.tokens.map((token) => [name(token), token]));
  const [before, now, tokens] = [named(base), named(mine), named(theirs)];
  for (const key of before.keys()) if (!now.has(key)) tokens.delete(key);
  for (const [key, token] of now) {
    if (!before.has(key) || before.get(key)!.rejected !== token.rejected) tokens.set(key, token);
  }
  return { ...result, tokens: [...tokens.values()].sort(byStart) };
}
