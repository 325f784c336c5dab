import { useState } from "react";
import { NavigationType, useNavigate, useNavigationType, useSearchParams } from "react-router";

const PAGE = "page";

/** A search, filter or tab that Back and a reload keep. Changing one returns to the first page. */
export function useInAddress(name: string, otherwise = "") {
  const there = useSearchParams()[0].get(name) ?? otherwise;
  const navigate = useNavigate();
  // The address follows a moment later, which is too late for a box that is being typed in.
  const [{ value, was }, setState] = useState({ value: there, was: there });
  const ours = useNavigationType() === NavigationType.Replace && name !== PAGE;
  if (there !== was) setState({ value: ours ? value : there, was: there });

  const set = (next: string) => {
    setState({ value: next, was: there });
    const search = new URLSearchParams(location.search);
    search.delete(PAGE);
    if (next === otherwise) search.delete(name);
    else search.set(name, next);
    void navigate(
      { pathname: location.pathname, search: search.toString() },
      { replace: true, preventScrollReset: true },
    );
  };
  return [value, set] as const;
}

export function usePageInAddress() {
  const [page, setPage] = useInAddress(PAGE, "1");
  return [
    Math.max(1, Math.floor(Number(page)) || 1),
    (next: number) => setPage(`${next}`),
  ] as const;
}
