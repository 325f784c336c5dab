import { Button, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { api, ApiError, type Schemas } from "../api/client";
import { SpeakerForm } from "./SpeakerForm";
import { useCase } from "./useCase";

export function RenameSpeaker({ id, ...initial }: Schemas["NewSpeaker"] & { id: string }) {
  const path = { case_id: useCase().id, speaker_id: id };
  const [opened, { open, close }] = useDisclosure();
  const [seen, setSeen] = useState<Record<string, unknown>>();
  const rename = api.useMutation("put", "/api/cases/{case_id}/speakers/{speaker_id}", {
    meta: { inline: true },
    onSuccess: close,
    onError: (error: unknown) => {
      if (error instanceof ApiError && error.current) setSeen(error.current);
    },
  });
  return (
    <>
      <Button
        size="xs"
        variant="default"
        aria-label={`Rename ${initial.name}`}
        onClick={() => {
          setSeen({ name: initial.name });
          open();
        }}
      >
        Rename
      </Button>
      <Modal opened={opened} onClose={close} title="Rename this speaker, throughout the case">
        <SpeakerForm
          initial={initial}
          saving={rename}
          onSave={({ name }) => rename.mutate({ params: { path }, body: { name, seen } })}
          onCancel={close}
        />
      </Modal>
    </>
  );
}
