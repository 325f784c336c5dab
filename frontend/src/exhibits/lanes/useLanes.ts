/** A proposal on screen. Every correction is stored at once, and names the revision that it saw. */

import { useState } from "react";

import { api, type Schemas } from "../../api/client";
import { refetchAll } from "../../api/queries";
import { useCase } from "../../cases/useCase";
import { usePlayback } from "../../recordings/usePlayback";
import { useView } from "../../recordings/useView";
import { byStart } from "../editor/regions";
import { type Exhibit, useExhibitAddress } from "../exhibit";
import type { Region } from "../plugins";

export const LANES = "/api/cases/{case_id}/exhibits/{exhibit_id}/lanes";
const FIRST_VIEW_S = 120;

export type Proposal = Schemas["ProposalView"];
export type Lane = Schemas["Lane"];
/** Without a lane, it is left out or was dragged over. */
export type Turn = Region & { lane?: number | null };
export type LanesState = ReturnType<typeof useLanes>;

export function useLanes(exhibit: Exhibit, inspection: Schemas["Inspection"], fetched: Proposal) {
  const { path, url } = useExhibitAddress(exhibit.id);
  const { channel } = fetched;
  const params = { path, query: { channel } };
  const [answered, setAnswered] = useState(fetched);
  const options = { meta: { inline: true }, onSuccess: setAnswered, onError: refetchAll };
  const correction = api.useMutation("post", `${LANES}/corrections`, options);
  const confirmation = api.useMutation("post", `${LANES}/confirmation`, options);
  const proposal = answered.revision > fetched.revision ? answered : fetched;
  const { revision } = proposal;
  const viewing = useView(inspection.duration_s, FIRST_VIEW_S);
  const playback = usePlayback(`${url}/audio?channel=${channel}`, inspection.sample_rate_hz, 0);
  const [selection, select] = useState<Turn | null>(null);
  const turns: Turn[] = [
    ...proposal.lanes.flatMap((lane) => lane.turns.map((each) => ({ ...each, lane: lane.number }))),
    ...proposal.doubtful,
  ].sort(byStart);
  const editable = useCase().can_edit;
  return {
    exhibit,
    inspection,
    url,
    proposal,
    turns,
    ...viewing,
    playback,
    selection,
    select,
    editable,
    free: editable && !correction.isPending && !confirmation.isPending,
    error: correction.error ?? confirmation.error ?? playback.error,
    lastChange: correction.isSuccess ? correction.variables.body.change : null,
    visit: (turn: Turn | undefined) => {
      select(turn ?? null);
      if (!turn) return playback.stop();
      viewing.reveal(turn);
      playback.play([turn]);
    },
    correct: (change: Schemas["Correction"]["change"], then?: (now: Proposal) => void) => {
      confirmation.reset();
      correction.mutate(
        { params, body: { revision, change } },
        { onSuccess: then ?? (() => select(null)) },
      );
    },
    confirm: (lanes: Schemas["NamedLane"][], then?: () => void) => {
      correction.reset();
      confirmation.mutate({ params, body: { revision, lanes } }, { onSuccess: then });
    },
  };
}
