import { api, type Schemas } from "../../api/client";
import { useCase } from "../../cases/useCase";

/** How far the proposals of the case's exhibits have got, and what they show of its markings. */
export function useProposals() {
  const { data } = api.useQuery(
    "get",
    "/api/cases/{case_id}/proposals",
    { params: { path: { case_id: useCase().id } } },
    {
      refetchInterval: ({ state }) => !!state.data?.proposals.some((each) => each.pending) && 2000,
    },
  );
  const proposals = data?.proposals ?? [];
  return {
    loaded: !!data,
    unavailable: data?.unavailable,
    of: (exhibitId: string, channel: number) =>
      proposals.find((each) => each.exhibit_id === exhibitId && each.channel === channel),
    /** As an analysis heard it, or else as the proposed turns have it. */
    secondVoice: ({ id, marking }: Schemas["MarkedSpeaker"]) =>
      marking?.second_voice.length
        ? marking.second_voice
        : (proposals
            .flatMap((each) => each.mixed)
            .find((each) => each.marking_id === id && each.version === marking?.version)
            ?.second_voice ?? []),
  };
}
