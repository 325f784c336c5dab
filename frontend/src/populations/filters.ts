import type { Schemas } from "../api/client";

export type Filter = Schemas["Filter"];

export const EVERYONE: Filter = { rules: [], min_sessions: 1 };

/** From an address, which anybody may have mistyped. The server judges the rest. */
export function filterFrom(written: string): Filter {
  try {
    const filter = JSON.parse(written) as Filter;
    const sound = (filter.rules ?? []).every(
      (rule) => typeof rule.attribute === "string" && Array.isArray(rule.values ?? []),
    );
    return sound ? filter : EVERYONE;
  } catch {
    return EVERYONE;
  }
}
