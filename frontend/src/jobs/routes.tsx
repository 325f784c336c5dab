import { IconProgress } from "@tabler/icons-react";
import { lazy } from "react";

import type { Feature } from "../features";

const JobsPage = lazy(() => import("./JobsPage"));

export default {
  routes: [{ path: "jobs", element: <JobsPage /> }],
  navigation: [{ label: "Jobs", to: "/jobs", icon: IconProgress, order: 60 }],
} satisfies Feature;
