import type { Schemas } from "../api/client";
import { useUser } from "../api/session";
import { EVERYONE } from "../populations/filters";

export type Plan = Required<Schemas["StudyPlan"]>;
export type Kind = Plan["kind"];
export type Sides = Plan["case"];

export interface StepProps {
  plan: Plan;
  change: (changes: Partial<Plan>) => void;
}

export const CRUMBS = [{ label: "Studies", to: "/studies" }];

export const KINDS: Record<Kind, { name: string; question: string; needs: string }> = {
  mismatch: {
    name: "Mismatch",
    question: "Must the data be like the case, or would more convenient data do?",
    needs: "It needs speakers recorded in several styles, or a condition to simulate.",
  },
  sessions: {
    name: "Sessions",
    question: "How much does testing within one recording session flatter a system?",
    needs: "It needs 30 speakers or more with two sessions each.",
  },
  "enough-data": {
    name: "Enough data?",
    question: "Would more speakers or more speech make the system better?",
    needs: "It repeats a validation with less and less of your data.",
  },
};

export const NO_GRID: Partial<Plan> = { grid: [], systems: ["ivector"] };

export const SIDES = [
  { side: "questioned", label: "Questioned" },
  { side: "known", label: "Known" },
] as const;

export function withoutValues(sides: Sides): Sides {
  return {
    questioned: { condition_id: sides.questioned?.condition_id },
    known: { condition_id: sides.known?.condition_id },
  };
}

/** The other data goes along with a change to the case, wherever the two were alike. */
export function withCase(plan: Plan, sides: Sides): Partial<Plan> {
  const follow = (side: keyof Sides, key: "value" | "condition_id") => {
    const own = plan.other[side]?.[key] ?? null;
    return own === (plan.case[side]?.[key] ?? null) ? sides[side]?.[key] : own;
  };
  const other = (side: keyof Sides) => ({
    value: follow(side, "value"),
    condition_id: follow(side, "condition_id"),
  });
  return { case: sides, other: { questioned: other("questioned"), known: other("known") } };
}

export function firstPlan(populationId: string): Plan {
  return {
    kind: "mismatch",
    title: null,
    population_id: populationId,
    filter: EVERYONE,
    attribute: "style",
    case: {},
    other: {},
    systems: ["ivector"],
    match: null,
    questioned_s: null,
    known_s: null,
    grid: [],
    seeds: 1,
    draws: 3,
    training_speakers: [],
    calibration_speakers: [],
    speech: [],
  };
}

/** What must still be filled in before the server can count. */
export function missing(plan: Plan): string | null {
  if (!plan.population_id) return "Choose a population.";
  if (plan.systems.length === 0) return "Choose a system.";
  const differs = SIDES.some(({ side }) =>
    (["value", "condition_id"] as const).some(
      (key) => (plan.case[side]?.[key] ?? null) !== (plan.other[side]?.[key] ?? null),
    ),
  );
  if (plan.kind === "mismatch" && !differs) {
    return "In step 3, say how the other data differs from the case.";
  }
  return null;
}

export function useMayStart(): boolean {
  return useUser().roles.some((role) => role === "admin" || role === "practitioner");
}
