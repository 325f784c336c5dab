import { lazy } from "react";
import type { CaseTab } from "../cases/tabs";

const tab: CaseTab = {
  path: "analyses",
  label: "Analyses",
  order: 30,
  Component: lazy(() => import("./AnalysesTab")),
};

export default tab;
