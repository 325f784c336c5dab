import { IconChecklist } from "@tabler/icons-react";
import { lazy } from "react";

import type { Feature } from "../features";

const QueuePage = lazy(() => import("./QueuePage"));

export default {
  routes: [{ path: "reviews", element: <QueuePage /> }],
  navigation: [
    { label: "Reviews", to: "/reviews", icon: IconChecklist, roles: ["reviewer"], order: 20 },
  ],
} satisfies Feature;
