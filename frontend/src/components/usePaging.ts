import { useState } from "react";

import { usePageInAddress } from "./useInAddress";

function pagingOf(size: number, [page, setPage]: readonly [number, (page: number) => void]) {
  const offset = (page - 1) * size;
  /** For a list that is all here. */
  const slice = <Item>(items: Item[]) => items.slice(offset, offset + size);
  return { page, setPage, size, query: { offset, limit: size }, slice };
}

export function usePaging(size = 25) {
  return pagingOf(size, useState(1));
}

/** For a page's one main list, whose place Back and a reload keep. */
export function useMainPaging(size = 25) {
  return pagingOf(size, usePageInAddress());
}

export type Paging = ReturnType<typeof usePaging>;
