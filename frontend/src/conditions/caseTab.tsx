import { lazy } from "react";

import type { CaseTab } from "../cases/tabs";

export default {
  path: "conditions",
  label: "Conditions",
  order: 25,
  Component: lazy(() => import("./ConditionsTab")),
} satisfies CaseTab;
