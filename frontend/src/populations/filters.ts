import type { Schemas } from "../api/client";

export type Filter = Schemas["Filter"];

export const EVERYONE: Filter = { rules: [], min_sessions: 1 };
