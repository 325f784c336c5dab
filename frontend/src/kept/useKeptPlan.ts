import { useState } from "react";
import { useLocation } from "react-router";

import { useOpen } from "../components/useOpen";
import { useKept } from "./store";

/** A planner's choices, kept under its address until `onStarted` opens what they made. */
export function useKeptPlan<Plan>(initial: Plan, folder: string) {
  const { pathname, search } = useLocation();
  const [first] = useState(initial);
  const [plan, setPlan, forget] = useKept(`plan ${pathname}${search}`, first);
  const open = useOpen(folder);
  return {
    plan,
    change: (changes: Partial<Plan>) => setPlan((before) => ({ ...before, ...changes })),
    startAfresh: plan === first ? undefined : forget,
    onStarted: (made: { id: string }) => {
      open(made);
      forget();
    },
  };
}
