import { Alert, Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { client } from "../api/client";
import { refetchAll } from "../api/queries";
import { useCase } from "../cases/useCase";
import type { Exhibit } from "./exhibit";
import { useProposals } from "./lanes/useProposals";

/** For the recordings that are not marked yet, and leave no doubt about channel or speakers. */
export function ConfirmAll({ exhibits }: { exhibits: Exhibit[] }) {
  const case_id = useCase().id;
  const { of } = useProposals();
  const mayBeAlone = (own: ReturnType<typeof of>) => !own?.pending && (own?.speakers ?? 1) < 2;
  const waiting = exhibits.filter(
    ({ id, marking, speakers, survey }) =>
      !marking &&
      speakers.length === 1 &&
      survey?.only_channel &&
      mayBeAlone(of(id, survey.only_channel)) &&
      survey.quality[survey.only_channel - 1]?.net_speech_s,
  );
  const confirm = useMutation({
    mutationFn: async (chosen: Exhibit[]) => {
      for (const { id } of chosen) {
        await client.POST("/api/cases/{case_id}/exhibits/{exhibit_id}/confirm", {
          params: { path: { case_id, exhibit_id: id } },
        });
      }
    },
    onError: refetchAll,
  });
  if (waiting.length < 2) return null;
  return (
    <Alert color="blue" role="note" p="sm">
      <Group justify="space-between">
        <Text size="sm" flex="1 1 20rem">
          {waiting.length} recordings are not marked yet. Mark any in which others speak too. If you
          know that each of the rest holds one person, confirm them together.
        </Text>
        <Button loading={confirm.isPending} onClick={() => confirm.mutate(waiting)}>
          Each of the {waiting.length} holds one speaker
        </Button>
      </Group>
    </Alert>
  );
}
