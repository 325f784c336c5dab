import { IconCpu } from "@tabler/icons-react";
import { lazy } from "react";
import type { Feature } from "../features";

const ModelPage = lazy(() => import("./ModelPage"));

export default {
  routes: [{ path: "model", element: <ModelPage /> }],
  navigation: [{ label: "Neural model", to: "/model", icon: IconCpu, roles: ["admin"], order: 45 }],
} satisfies Feature;
