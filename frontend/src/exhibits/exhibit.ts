import { useSearchParams } from "react-router";

import type { Schemas } from "../api/client";
import { useCase } from "../cases/useCase";

export type Exhibit = Schemas["ExhibitOut"];
export type Side = Exhibit["side"];

/** An exhibit's place in the API: as parameters for the client, and as a plain address. */
export function useExhibitAddress(exhibitId: string) {
  const caseId = useCase().id;
  return {
    path: { case_id: caseId, exhibit_id: exhibitId },
    url: `/api/cases/${caseId}/exhibits/${exhibitId}`,
    page: `/cases/${caseId}/exhibits/${exhibitId}`,
  };
}

/** In the editor, `?marking=` chooses among an exhibit's speakers. The first has the exhibit's id. */
export function useMarkingAddress(exhibitId: string) {
  const markingId = useSearchParams()[0].get("marking") ?? exhibitId;
  return {
    ...useExhibitAddress(exhibitId),
    query: { marking_id: markingId },
    markedIn: (exhibit: Exhibit) => exhibit.speakers.find(({ id }) => id === markingId),
  };
}

/** One speaker in one exhibit. */
export type Marking = Schemas["MarkedSpeaker"] & { exhibit: Exhibit };

export function markingsOf(exhibits: Exhibit[]): Marking[] {
  return exhibits.flatMap((exhibit) => exhibit.speakers.map((each) => ({ ...each, exhibit })));
}
