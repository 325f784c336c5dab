import { lazy } from "react";

import type { EditorPlugin } from "../exhibits/plugins";

export default {
  Overlay: lazy(() => import("./FormantOverlay")),
  Panel: lazy(() => import("./TokenPanel")),
} satisfies EditorPlugin;
