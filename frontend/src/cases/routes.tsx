import { IconBriefcase } from "@tabler/icons-react";
import { lazy } from "react";
import type { Feature } from "../features";

const CasesPage = lazy(() => import("./CasesPage"));
const NewCasePage = lazy(() => import("./NewCasePage"));
const CasePage = lazy(() => import("./CasePage"));

export default {
  routes: [
    { path: "cases", element: <CasesPage /> },
    { path: "cases/new", element: <NewCasePage /> },
    { path: "cases/:caseId/*", element: <CasePage /> },
  ],
  navigation: [
    { label: "Cases", to: "/cases", icon: IconBriefcase, roles: ["practitioner"], order: 10 },
  ],
} satisfies Feature;
