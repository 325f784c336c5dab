import type { CaseTab } from "../cases/tabs";
import AnalysesTab from "./AnalysesTab";

const tab: CaseTab = {
  path: "analyses",
  label: "Analyses",
  order: 30,
  Component: AnalysesTab,
};

export default tab;
