import { Badge } from "@mantine/core";
import type { Schemas } from "../api/client";
import { useUser } from "../api/session";

export type Method = Schemas["MethodView"];

export const CRUMBS = [{ label: "Methods", to: "/methods" }];

const STATUSES: Record<Method["status"], [string, string]> = {
  validating: ["Being validated", "gray"],
  failed: ["Did not finish", "red"],
  awaiting_approval: ["Awaiting approval", "yellow"],
  approved: ["Approved", "green"],
  suspended: ["Suspended", "red"],
  retired: ["Retired", "gray"],
};

export function Status({ status }: Pick<Method, "status">) {
  const [label, color] = STATUSES[status];
  return (
    <Badge color={color} miw="max-content">
      {label}
    </Badge>
  );
}

export function useMayBuild(): boolean {
  return useUser().roles.some((role) => role !== "reviewer");
}
