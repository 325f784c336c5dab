/** A folder whose routes.tsx exports a Feature is part of the application. */

import type { ComponentType } from "react";
import type { RouteObject } from "react-router";

import type { Role, User } from "./api/session";

export interface NavigationEntry {
  label: string;
  to: string;
  icon: ComponentType<{ size?: number; stroke?: number }>;
  /** Shown to those with any of these roles, or to all if there are none. */
  roles?: Role[];
  order: number;
}

export interface Feature {
  routes: RouteObject[];
  navigation?: NavigationEntry[];
}

export const features = Object.values(
  import.meta.glob<Feature>("./*/routes.tsx", { eager: true, import: "default" }),
);

export function navigationFor(user: User): NavigationEntry[] {
  return features
    .flatMap((feature) => feature.navigation ?? [])
    .filter((entry) => entry.roles?.some((role) => user.roles.includes(role)) ?? true)
    .sort((a, b) => a.order - b.order);
}
