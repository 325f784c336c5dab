import { Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { api } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatDateTime } from "../components/format";
import { Section } from "../components/Section";
import { useCase } from "./useCase";

export function Custody() {
  const current = useCase();
  const params = { path: { case_id: current.id } };
  const close = api.useMutation("post", "/api/cases/{case_id}/close");
  const reopen = api.useMutation("post", "/api/cases/{case_id}/reopen");
  if (!current.closed_at) {
    return (
      <Section
        title="Closing"
        description="A closed case is read-only. You can reopen it at any time."
      >
        <Group>
          <ConfirmButton
            title="Close this case?"
            message="Nobody can change it until you reopen it. Nothing is erased."
            loading={close.isPending}
            onConfirm={() => close.mutate({ params })}
          >
            Close the case
          </ConfirmButton>
        </Group>
      </Section>
    );
  }
  return (
    <Section title="Closing" description={`Closed ${formatDateTime(current.closed_at)}.`}>
      <Group>
        <Button
          variant="default"
          loading={reopen.isPending}
          onClick={() => reopen.mutate({ params })}
        >
          Reopen the case
        </Button>
        <Purge />
      </Group>
    </Section>
  );
}

function Purge() {
  const current = useCase();
  const [opened, setOpened] = useState(false);
  const [reference, setReference] = useState("");
  const purge = api.useMutation("post", "/api/cases/{case_id}/purge", { meta: { inline: true } });
  return (
    <>
      <Button variant="outline" color="red.9" onClick={() => setOpened(true)}>
        Purge the case
      </Button>
      <Modal opened={opened} onClose={() => setOpened(false)} title="Purge this case for good?">
        <form
          onSubmit={(event) => {
            event.preventDefault();
            purge.mutate({ params: { path: { case_id: current.id } }, body: { reference } });
          }}
        >
          <Stack>
            <Text size="sm">
              Its exhibits, markings, analyses and reports will be erased, and cannot be brought
              back. Only the history remains: who did what and when, without any content.
            </Text>
            <TextInput
              label={`To confirm, type the reference: ${current.reference}`}
              data-autofocus
              maxLength={200}
              value={reference}
              onChange={(event) => setReference(event.currentTarget.value)}
            />
            <ErrorAlert error={purge.error} />
            <Group justify="end">
              <Button variant="default" onClick={() => setOpened(false)}>
                Cancel
              </Button>
              <Button
                type="submit"
                color="red.9"
                disabled={reference.trim() !== current.reference}
                loading={purge.isPending}
              >
                Purge for good
              </Button>
            </Group>
          </Stack>
        </form>
      </Modal>
    </>
  );
}
