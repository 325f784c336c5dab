import { IconUsers } from "@tabler/icons-react";
import { lazy } from "react";

import type { Feature } from "../features";

const AccountsPage = lazy(() => import("./AccountsPage"));
const OwnAccountPage = lazy(() => import("./OwnAccountPage"));

export default {
  routes: [
    { path: "accounts", element: <AccountsPage /> },
    { path: "account", element: <OwnAccountPage /> },
  ],
  navigation: [
    { label: "Accounts", to: "/accounts", icon: IconUsers, roles: ["admin"], order: 80 },
  ],
} satisfies Feature;
