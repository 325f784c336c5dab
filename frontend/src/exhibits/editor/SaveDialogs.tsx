import { Button, Group, Modal, Text } from "@mantine/core";
import { useBlocker } from "react-router";

import { formatDateTime, formatDuration } from "../../components/format";
import { useUnloadWarning } from "../useUnloadWarning";
import type { Saving } from "./useSaving";

export function ConflictDialog({
  conflict,
  channel,
}: {
  conflict: Saving["conflict"];
  channel: number;
}) {
  if (!conflict) return null;
  const { theirs } = conflict;
  const combinable = theirs.channel === channel;
  return (
    <Modal opened onClose={conflict.dismiss} title="Somebody else has saved meanwhile" size="lg">
      <Text size="sm">
        <bdi>{theirs.made_by}</bdi> saved version {theirs.version} on{" "}
        {formatDateTime(theirs.made_at)}, with {formatDuration(theirs.marked_s)} marked on channel{" "}
        {theirs.channel}. It stays in the list of versions whatever you choose, and your changes are
        still here.
      </Text>
      {combinable && (
        <Text size="sm" mt="xs">
          Combining applies your changes to their version, for you to look over and save.
        </Text>
      )}
      <Group justify="flex-end" mt="lg" gap="xs">
        <Button variant="default" onClick={conflict.dismiss}>
          Go back
        </Button>
        <Button variant="default" onClick={conflict.keepMine}>
          Save mine as version {theirs.version + 1}
        </Button>
        {combinable && <Button onClick={conflict.combine}>Combine both</Button>}
      </Group>
    </Modal>
  );
}

export function LeavingDialog({ unsaved, discard }: Pick<Saving, "unsaved" | "discard">) {
  const blocker = useBlocker(unsaved);
  useUnloadWarning(unsaved);
  if (blocker.state !== "blocked") return null;
  return (
    <Modal opened onClose={blocker.reset} title="Leave without saving?">
      <Text size="sm">Your changes to the marking have not been saved.</Text>
      <Group justify="flex-end" mt="lg" gap="xs">
        <Button
          variant="default"
          onClick={() => {
            discard();
            blocker.proceed();
          }}
        >
          Discard changes
        </Button>
        <Button onClick={blocker.reset} data-autofocus>
          Keep editing
        </Button>
      </Group>
    </Modal>
  );
}
