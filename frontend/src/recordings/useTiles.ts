import { useEffect, useMemo, useReducer } from "react";

import { TileStore } from "./tiles";
import type { View } from "./time";

/** The tiles for a view. The component renders again as they arrive. */
export function useTiles(url: string, { startS, endS }: View, width: number) {
  const store = useMemo(() => new TileStore(url), [url]);
  const [, arrived] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    arrived();
    return () => store.release();
  }, [store]);
  const { rough, fine } = width
    ? store.cover({ startS, endS }, width, arrived)
    : { rough: [], fine: [] };
  return { tiles: [...rough, ...fine], busy: !width || store.busy, error: store.error };
}
