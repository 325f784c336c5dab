import type { Schemas } from "../api/client";
import { type Exhibit, type Marking, markingsOf as allMarkings } from "../exhibits/exhibit";
import type { Populations } from "../populations/PopulationSelect";
import { firstSetup, missingInSetup } from "../validations/plan";

export type Plan = Required<Schemas["AnalysisPlan"]>;

export type { Marking };

/** Controls are not chosen: each goes with its exhibit. */
export function markingsOf(exhibits: Exhibit[]): Marking[] {
  return allMarkings(exhibits).filter((each) => !each.control);
}

/** Every questioned marking against every suspect. With no suspect, against the one with most speech. */
export function firstPlan(markings: Marking[], populations: Populations): Plan {
  const ready = markings.filter((each) => each.not_ready === null);
  const speechS = (each: Marking) => each.marking?.net_speech_s ?? 0;
  const known = markings.some((each) => each.side === "known" && each.exhibit.state !== "refused")
    ? ready.filter((each) => each.side === "known")
    : [...ready].sort((a, b) => speechS(b) - speechS(a)).slice(0, 1);
  const questioned = ready.filter((each) => each.side === "questioned" && !known.includes(each));
  return {
    ...firstSetup(populations),
    questioned: questioned.map((each) => each.id),
    known: known.map((each) => each.id),
    pooled: false,
    pooling_grounds: "",
    method_id: null,
  };
}

/** With a method, the choices of population, conditions and system are the method's. */
export function requestOf(plan: Plan): Schemas["AnalysisPlan"] {
  const { questioned, known, pooled, pooling_grounds, method_id } = plan;
  return method_id ? { questioned, known, pooled, pooling_grounds, method_id } : plan;
}

export function missingRecordings(plan: Plan): string | null {
  if (plan.questioned.length === 0) return "Choose a questioned recording.";
  if (plan.known.length === 0) return "Choose a recording to compare with.";
  if (plan.pooled && plan.questioned.length > 1 && !plan.pooling_grounds.trim()) {
    return "State your grounds for assuming one speaker.";
  }
  return null;
}

/** What the practitioner has yet to choose before the server can look at the plan. */
export function missing(plan: Plan): string | null {
  return missingRecordings(plan) ?? (plan.method_id ? null : missingInSetup(plan));
}

/** Without what has gone since it was chosen. */
export function stillOffered(plan: Plan, markings: Marking[], methods: { id: string }[]): Plan {
  const here = new Set<string | null>([null, ...[...markings, ...methods].map(({ id }) => id)]);
  if ([...plan.questioned, ...plan.known, plan.method_id].every((id) => here.has(id))) return plan;
  return {
    ...plan,
    questioned: plan.questioned.filter((id) => here.has(id)),
    known: plan.known.filter((id) => here.has(id)),
    method_id: here.has(plan.method_id) ? plan.method_id : null,
  };
}
