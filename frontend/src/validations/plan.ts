/** The choices that an analysis and a method have in common. */

import type { Schemas } from "../api/client";
import { EVERYONE } from "../populations/filters";
import type { Populations } from "../populations/PopulationSelect";

export type SetupPlan = Pick<
  Required<Schemas["AnalysisPlan"]>,
  keyof Schemas["AnalysisPlan"] & keyof Schemas["MethodPlan"]
>;

export interface StepProps<Plan = SetupPlan> {
  plan: Plan;
  change: (changes: Partial<Plan>) => void;
}

export const SIDES = [
  { side: "questioned", label: "Questioned" },
  { side: "known", label: "Known" },
] as const;

export function firstSetup(populations: Populations): SetupPlan {
  return {
    ...forPopulation(populations.length === 1 ? populations[0]!.id : null),
    rotate: true,
    training_population_id: null,
    training_filter: EVERYONE,
    questioned_condition_id: null,
    known_condition_id: null,
    sharing: "unknown",
    systems: null,
    token_labels: {},
  };
}

/** The choices that mean nothing in another population. */
export function forPopulation(population_id: string | null) {
  return {
    population_id,
    filter: EVERYONE,
    questioned_style: null,
    known_style: null,
    test_filter: null,
    match: null,
  };
}

/** What has yet to be chosen before the server can look at the plan. */
export function missingInSetup(plan: SetupPlan): string | null {
  if (!plan.population_id) return "Choose a population.";
  if (plan.test_filter?.rules?.length === 0 && (plan.test_filter.min_sessions ?? 1) === 1) {
    return "Pick the test speakers with a filter.";
  }
  if (plan.training_population_id === "") return "Choose the population to train on.";
  if (plan.systems?.length === 0) return "Choose a system.";
  return null;
}
