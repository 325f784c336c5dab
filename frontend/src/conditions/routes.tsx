import { IconAdjustmentsHorizontal } from "@tabler/icons-react";
import { lazy } from "react";

import type { Feature } from "../features";

const ConditionsPage = lazy(() => import("./ConditionsPage"));

export default {
  routes: [{ path: "conditions", element: <ConditionsPage /> }],
  navigation: [
    {
      label: "Conditions",
      to: "/conditions",
      icon: IconAdjustmentsHorizontal,
      roles: ["practitioner", "admin"],
      order: 40,
    },
  ],
} satisfies Feature;
