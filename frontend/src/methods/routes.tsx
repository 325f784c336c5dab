import { IconCertificate } from "@tabler/icons-react";
import { lazy } from "react";
import type { Feature } from "../features";

const MethodsPage = lazy(() => import("./MethodsPage"));
const NewMethodPage = lazy(() => import("./NewMethodPage"));
const MethodPage = lazy(() => import("./MethodPage"));

export default {
  routes: [
    { path: "methods", element: <MethodsPage /> },
    { path: "methods/new", element: <NewMethodPage /> },
    { path: "methods/:methodId", element: <MethodPage /> },
  ],
  navigation: [{ label: "Methods", to: "/methods", icon: IconCertificate, order: 45 }],
} satisfies Feature;
