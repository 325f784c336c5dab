import { IconUsersGroup } from "@tabler/icons-react";
import { lazy } from "react";

import type { Feature } from "../features";

const PopulationsPage = lazy(() => import("./PopulationsPage"));
const PopulationPage = lazy(() => import("./PopulationPage"));
const ImportPage = lazy(() => import("./imports/ImportPage"));

export default {
  routes: [
    { path: "populations", element: <PopulationsPage /> },
    { path: "populations/:populationId", element: <PopulationPage /> },
    { path: "populations/:populationId/import", element: <ImportPage /> },
  ],
  navigation: [
    {
      label: "Populations",
      to: "/populations",
      icon: IconUsersGroup,
      roles: ["admin", "practitioner"],
      order: 30,
    },
  ],
} satisfies Feature;
