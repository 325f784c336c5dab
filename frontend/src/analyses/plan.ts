import type { Schemas } from "../api/client";
import { EVERYONE } from "../populations/filters";

export type Exhibit = Schemas["ExhibitOut"];
export type Plan = Required<Schemas["AnalysisPlan"]>;

export interface StepProps {
  plan: Plan;
  change: (changes: Partial<Plan>) => void;
}

export const SIDES = [
  { side: "questioned", label: "Questioned" },
  { side: "known", label: "Known" },
] as const;

/** Every questioned recording, and the known one with most speech. No population is an empty id. */
export function firstPlan(exhibits: Exhibit[], populationIds: string[]): Plan {
  const ready = exhibits.filter((each) => each.not_ready === null);
  const known = ready
    .filter((each) => each.side === "known")
    .sort((a, b) => (b.marking?.net_speech_s ?? 0) - (a.marking?.net_speech_s ?? 0));
  return {
    questioned: ready.filter((each) => each.side === "questioned").map((each) => each.id),
    known: known.slice(0, 1).map((each) => each.id),
    pooled: false,
    pooling_grounds: "",
    ...forPopulation(populationIds.length === 1 ? (populationIds[0] ?? "") : ""),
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
export function forPopulation(population_id: string) {
  return {
    population_id,
    filter: EVERYONE,
    questioned_style: null,
    known_style: null,
    test_filter: null,
    match: null,
  };
}

/** What the practitioner has yet to choose before the server can look at the plan. */
export function missing(plan: Plan): string | null {
  if (plan.questioned.length === 0) return "Choose a questioned recording.";
  if (plan.known.length === 0) return "Choose a known recording.";
  if (plan.pooled && plan.questioned.length > 1 && !plan.pooling_grounds.trim()) {
    return "State your grounds for assuming one speaker.";
  }
  if (!plan.population_id) return "Choose a population.";
  if (plan.test_filter?.rules?.length === 0 && (plan.test_filter.min_sessions ?? 1) === 1) {
    return "Pick the test speakers with a filter.";
  }
  if (plan.training_population_id === "") return "Choose the population to train on.";
  if (plan.systems?.length === 0) return "Choose a system.";
  return null;
}
