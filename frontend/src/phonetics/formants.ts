import { useSessionStorage } from "@mantine/hooks";

import { api, type Schemas } from "../api/client";
import type { EditorContext, Region } from "../exhibits/plugins";

export type FormantPoint = Schemas["FormantPoint"];

/** Formants are drawn when the view is no longer than this. */
export const WIDEST_VIEW_S = 10;
export const TRACK_INK = "#c2255c";

export function useFormants(editor: EditorContext, stretch: Region, as_token: boolean) {
  const path = { case_id: editor.caseId, exhibit_id: editor.exhibitId };
  const query = { channel: editor.channel, start_s: stretch.start_s, end_s: stretch.end_s };
  return api.useQuery(
    "get",
    "/api/cases/{case_id}/exhibits/{exhibit_id}/formants",
    { params: { path, query: { ...query, as_token } } },
    { staleTime: "static" },
  );
}

export function useFormantsShown() {
  return useSessionStorage({ key: "formants-shown", defaultValue: true });
}

/** An SVG path with a line for each of F2 and F3, which are what the formants system compares. */
export function trackPath(
  points: FormantPoint[],
  x: (timeS: number) => number,
  y: (hz: number) => number,
): string {
  const line = (formant: number) =>
    points.map((each, n) => `${n ? "L" : "M"}${x(each.time_s)},${y(each.formants_hz[formant]!)}`);
  return [...line(1), ...line(2)].join("");
}
