import type { ComponentType } from "react";

/** A part of the case page. A feature adds one as the default export of its `caseTab.tsx`. */
export interface CaseTab {
  /** The component is mounted at `/cases/:caseId/<path>/*`. */
  path: string;
  label: string;
  order: number;
  Component: ComponentType;
}
