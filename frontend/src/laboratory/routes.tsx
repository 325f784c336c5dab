import { IconBuildingBank } from "@tabler/icons-react";
import { lazy } from "react";

import type { Feature } from "../features";

const LaboratoryPage = lazy(() => import("./LaboratoryPage"));

export default {
  routes: [{ path: "laboratory", element: <LaboratoryPage /> }],
  navigation: [
    { label: "Laboratory", to: "/laboratory", icon: IconBuildingBank, roles: ["admin"], order: 70 },
  ],
} satisfies Feature;
