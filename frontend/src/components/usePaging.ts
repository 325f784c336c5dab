import { useState } from "react";

export function usePaging(size = 25) {
  const [page, setPage] = useState(1);
  const offset = (page - 1) * size;
  /** For a list that is all here. */
  const slice = <Item>(items: Item[]) => items.slice(offset, offset + size);
  return { page, setPage, size, query: { offset, limit: size }, slice };
}

export type Paging = ReturnType<typeof usePaging>;
