import "@mantine/core/styles.css";
import "@mantine/dropzone/styles.css";
import "@mantine/notifications/styles.css";
import "./theme.css";

import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";

import { explainDownloads, ignoreDoubleClicks } from "./api/clicks";
import { queryClient } from "./api/queries";
import { Crashed, Home, NoSuchPage } from "./Fallbacks";
import { features } from "./features";
import { Gate } from "./Gate";
import { cssVariables, theme } from "./theme";

const pages = [
  { index: true, element: <Home /> },
  ...features.flatMap((feature) => feature.routes),
  { path: "*", element: <NoSuchPage /> },
];
const router = createBrowserRouter([
  {
    element: <Gate />,
    errorElement: <Crashed />,
    children: [{ errorElement: <Crashed />, children: pages }],
  },
]);

ignoreDoubleClicks();
explainDownloads();
createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} forceColorScheme="light">
      <QueryClientProvider client={queryClient}>
        <Notifications position="bottom-right" />
        <RouterProvider router={router} />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
