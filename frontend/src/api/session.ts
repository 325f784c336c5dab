/** Who is logged in, and what kind of installation this is. */

import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";

import { keepFor } from "../kept/store";
import { api, ApiError, client, type Schemas } from "./client";
import { queryClient, USER_KEY } from "./queries";

export type User = Schemas["UserOut"];
export type Role = User["roles"][number];
type Site = Schemas["SiteOut"];

export const ROLE_NAMES: Record<Role, string> = {
  practitioner: "Practitioner",
  admin: "Lab admin",
  reviewer: "Reviewer",
};

export const SessionContext = createContext<{ site: Site; user: User | null } | null>(null);

export function describeRoles(roles: Role[]): string {
  return roles.map((role) => ROLE_NAMES[role]).join(", ");
}

async function fetchUser(): Promise<User | null> {
  try {
    const user = (await client.GET("/api/me")).data!;
    keepFor(user.id);
    return user;
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  }
}

export function useSessionQueries() {
  return {
    site: api.useQuery("get", "/api/site"),
    user: useQuery({ queryKey: USER_KEY, queryFn: fetchUser }),
  };
}

export function useUser(): User {
  return use(SessionContext)!.user!;
}

export function useSite(): Site {
  return use(SessionContext)!.site;
}

/** Drops what an earlier person fetched in this tab. */
export function startSession(user: User): void {
  keepFor(user.id);
  queryClient.removeQueries({ type: "inactive" });
  queryClient.setQueryData(USER_KEY, user);
}

export function useLogOut(): () => void {
  const logOut = api.useMutation("post", "/api/logout", {
    onSuccess: () => {
      keepFor(null);
      location.assign("/");
    },
  });
  return () => logOut.mutate({});
}
