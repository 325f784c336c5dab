import { api, type Schemas } from "../api/client";
import { lengthS } from "../exhibits/editor/regions";
import type { Region, Token } from "../exhibits/plugins";

export type Rule = Schemas["TokenRule"];

const ROUNDING_S = 1e-6;

export function useRules() {
  return api.useQuery("get", "/api/token-rules", {}, { staleTime: "static" });
}

export function ruleFor(rules: Rule[], label: string): Rule | undefined {
  return rules.find((rule) => rule.labels.includes(label));
}

export const milliseconds = (seconds: number) => `${Math.round(1000 * seconds)} ms`;
export const tokenKey = (token: Token) => [token.start_s, token.end_s, token.label].join();

/** Why a token would not be measured even if it were kept. */
export function unsuitable(token: Token, speech: Region[], rule?: Rule): string | null {
  if (!speech.some((each) => each.start_s <= token.start_s && token.end_s <= each.end_s)) {
    return "Outside the marked speech";
  }
  if (rule && lengthS(token) < rule.min_duration_s - ROUNDING_S) return "Too short";
  if (rule && lengthS(token) > rule.max_duration_s) return "Too long";
  return null;
}
