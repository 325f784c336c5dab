import { IconFlask } from "@tabler/icons-react";
import { lazy } from "react";
import type { Feature } from "../features";

const StudiesPage = lazy(() => import("./StudiesPage"));
const NewStudyPage = lazy(() => import("./NewStudyPage"));
const StudyPage = lazy(() => import("./StudyPage"));

export default {
  routes: [
    { path: "studies", element: <StudiesPage /> },
    { path: "studies/new", element: <NewStudyPage /> },
    { path: "studies/:studyId", element: <StudyPage /> },
  ],
  navigation: [
    {
      label: "Studies",
      to: "/studies",
      icon: IconFlask,
      roles: ["practitioner", "admin", "reviewer"],
      order: 50,
    },
  ],
} satisfies Feature;
