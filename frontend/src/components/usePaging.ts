import { useState } from "react";

export function usePaging(size = 25) {
  const [page, setPage] = useState(1);
  return { page, setPage, size, query: { offset: (page - 1) * size, limit: size } };
}

export type Paging = ReturnType<typeof usePaging>;
