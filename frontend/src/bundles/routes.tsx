import { IconPackageImport } from "@tabler/icons-react";
import { lazy } from "react";

import type { Feature } from "../features";

const ImportPage = lazy(() => import("./ImportPage"));

export default {
  routes: [{ path: "import", element: <ImportPage /> }],
  navigation: [
    {
      label: "Import a case",
      to: "/import",
      icon: IconPackageImport,
      roles: ["practitioner"],
      order: 15,
    },
  ],
} satisfies Feature;
