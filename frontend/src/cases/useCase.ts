import { createContext, useContext } from "react";
import type { Schemas } from "../api/client";

export type CaseView = Schemas["CaseView"];

export const CaseContext = createContext<CaseView | null>(null);

/** The case whose page this is. */
export function useCase(): CaseView {
  const current = useContext(CaseContext);
  if (!current) throw new Error("useCase needs a case page around it");
  return current;
}
