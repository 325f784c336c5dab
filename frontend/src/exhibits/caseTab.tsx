import { lazy } from "react";

import type { CaseTab } from "../cases/tabs";

export default {
  path: "exhibits",
  label: "Exhibits",
  order: 20,
  Component: lazy(() => import("./ExhibitsTab")),
} satisfies CaseTab;
