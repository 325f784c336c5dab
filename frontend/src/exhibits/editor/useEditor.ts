/** The state of the editor, and everything that can be done to it. */

import { useMemo, useState } from "react";

import { api, type Schemas } from "../../api/client";
import { clamp } from "../../recordings/time";
import { usePlayback } from "../../recordings/usePlayback";
import { useView } from "../../recordings/useView";
import { useExhibitAddress } from "../exhibit";
import type { Region } from "../plugins";
import { type Draft, sameDraft } from "./draft";
import { byStart, lengthS, region, without } from "./regions";

const MAX_UNDO = 200;
const FIRST_VIEW_S = 30;
const NONE: Region[] = [];

export type EditorState = ReturnType<typeof useEditor>;

export function useEditor(
  exhibitId: string,
  inspection: Schemas["Inspection"],
  initial: Draft,
  mayEdit: boolean,
) {
  const { path, url } = useExhibitAddress(exhibitId);
  const durationS = inspection.duration_s;
  const { draft, ...history } = useHistory(initial);
  const viewing = useView(durationS, FIRST_VIEW_S);
  const [selection, setSelection] = useState(region(0, 0));
  const [display, setDisplay] = useState({
    maxFrequencyHz: Math.floor(Math.min(5000, inspection.sample_rate_hz / 2)),
    windowMs: 5,
    rangeDb: 50,
    gainDb: 0,
  });
  const { speech, noise } = draft;
  const [other, setOther] = useState<number | null>(null);
  const channel = other ?? draft.channel;
  const elsewhere = channel !== draft.channel;
  const moveMarking = (to: number) => {
    history.edit({ ...draft, channel: to });
    setOther(null);
  };
  const audioUrl = `${url}/audio?channel=${channel}`;
  const playback = usePlayback(audioUrl, inspection.sample_rate_hz, display.gainDb);
  const proposal =
    api.useQuery(
      "get",
      "/api/cases/{case_id}/exhibits/{exhibit_id}/proposal",
      { params: { path, query: { channel } } },
      { staleTime: Infinity },
    ).data ?? NONE;
  const proposed = useMemo(
    () => without(without(proposal, speech), noise),
    [proposal, speech, noise],
  );
  const stops = useMemo(
    () => [...speech, ...noise, ...proposed.filter((each) => lengthS(each) > 0.2)].sort(byStart),
    [speech, noise, proposed],
  );
  const inside = (timeS: number) => clamp(Math.round(timeS * 1e6) / 1e6, 0, durationS);
  return {
    url,
    inspection,
    durationS,
    mayEdit,
    readOnly: !mayEdit || elsewhere,
    /** The one that is heard and drawn. Marks stay on their own until they are moved. */
    channel,
    elsewhere,
    moveMarking,
    listenTo: (to: number) => {
      if (speech.length + noise.length + draft.tokens.length === 0) moveMarking(to);
      else setOther(to === draft.channel ? null : to);
    },
    draft,
    ...history,
    ...viewing,
    display,
    setDisplay,
    playback,
    /** All the detected speech, and the part of it that is not marked. */
    proposal,
    proposed,
    /** The regions that the keyboard steps through. */
    stops,
    selection,
    inside,
    select: (fromS: number, toS = fromS) =>
      setSelection(region(inside(Math.min(fromS, toS)), inside(Math.max(fromS, toS)))),
  };
}

function useHistory(initial: Draft) {
  const [{ drafts, at }, setState] = useState({ drafts: [initial], at: 0 });
  const draft = drafts[at]!;
  return {
    draft,
    edit: (next: Draft) => {
      if (sameDraft(draft, next)) return;
      const kept = [...drafts.slice(Math.max(0, at - MAX_UNDO), at + 1), next];
      setState({ drafts: kept, at: kept.length - 1 });
    },
    undo: at > 0 && (() => setState({ drafts, at: at - 1 })),
    redo: at < drafts.length - 1 && (() => setState({ drafts, at: at + 1 })),
  };
}
