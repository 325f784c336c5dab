import { IconHistory } from "@tabler/icons-react";
import { lazy } from "react";

import type { Feature } from "../features";

const AuditPage = lazy(() => import("./AuditPage"));

export default {
  routes: [{ path: "audit", element: <AuditPage /> }],
  navigation: [
    { label: "Audit trail", to: "/audit", icon: IconHistory, roles: ["admin"], order: 90 },
  ],
} satisfies Feature;
