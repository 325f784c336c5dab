import type { CaseTab } from "../cases/tabs";
import ExhibitsTab from "./ExhibitsTab";

export default {
  path: "exhibits",
  label: "Exhibits",
  order: 20,
  Component: ExhibitsTab,
} satisfies CaseTab;
