import { lazy } from "react";

import type { CaseTab } from "../cases/tabs";

export default {
  path: "report",
  label: "Report",
  order: 40,
  Component: lazy(() => import("./ReportTab")),
} satisfies CaseTab;
