import type { CaseTab } from "../cases/tabs";
import ReportTab from "./ReportTab";

export default {
  path: "report",
  label: "Report",
  order: 40,
  Component: ReportTab,
} satisfies CaseTab;
