import { Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";

import { api } from "../../api/client";
import { useCase } from "../../cases/useCase";
import { JobProgress } from "../../components/JobProgress";
import { type Exhibit, useExhibitAddress } from "../exhibit";
import { useProposals } from "./useProposals";

interface Props {
  exhibit: Exhibit;
  channel: number;
  /** Say what the laboratory lacks, if it cannot propose speakers. */
  explain?: boolean;
}

/** The way to an exhibit's proposed speakers: asking for them, waiting, or opening them. */
export function ProposalLink({ exhibit, channel, explain }: Props) {
  const { path, page } = useExhibitAddress(exhibit.id);
  const { loaded, unavailable, of } = useProposals();
  const ask = api.useMutation("post", "/api/cases/{case_id}/exhibits/{exhibit_id}/lanes");
  const editable = useCase().can_edit;
  const own = exhibit.survey?.only_channel ?? channel;
  const proposal = of(exhibit.id, own);
  if (proposal?.speakers === 0)
    return explain && <Text size="xs">No speaker was heard on this channel.</Text>;
  if (proposal?.speakers) {
    const several = proposal.speakers > 1;
    const choosing = editable && several && !exhibit.marking;
    return (
      <Group gap="xs">
        <Button
          component={Link}
          to={`${page}/lanes?channel=${own}`}
          size={choosing ? "sm" : "xs"}
          variant={choosing ? "filled" : "default"}
        >
          {choosing ? "Choose the speaker" : "Who speaks when"}
        </Button>
        <Text size="sm">
          {several ? `${proposal.speakers} speakers were` : "One speaker was"} heard.
        </Text>
      </Group>
    );
  }
  if (proposal?.job_id) return <JobProgress jobId={proposal.job_id} />;
  if (unavailable)
    return (
      explain && (
        <Text size="xs" c="dimmed">
          {unavailable}
        </Text>
      )
    );
  return (
    loaded &&
    editable && (
      <Button
        size="xs"
        variant="default"
        w="fit-content"
        loading={ask.isPending}
        onClick={() => ask.mutate({ params: { path, query: { channel: own } } })}
      >
        Propose who speaks when
      </Button>
    )
  );
}
