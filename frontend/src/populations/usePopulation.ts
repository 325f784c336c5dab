import { useParams } from "react-router";

import { api } from "../api/client";
import { useUser } from "../api/session";

/** The path parameters of a request about one population. */
export function about(populationId: string) {
  return { path: { population_id: populationId } };
}

export function usePopulation() {
  const { populationId = "" } = useParams();
  return api.useQuery("get", "/api/populations/{population_id}", { params: about(populationId) });
}

export function useIsAdmin(): boolean {
  return useUser().roles.includes("admin");
}
