import type { CaseTab } from "../cases/tabs";
import ConditionsTab from "./ConditionsTab";

export default {
  path: "conditions",
  label: "Conditions",
  order: 25,
  Component: ConditionsTab,
} satisfies CaseTab;
