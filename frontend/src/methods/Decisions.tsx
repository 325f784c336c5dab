import { Group, Stack, Text, Textarea } from "@mantine/core";
import { useLocation } from "react-router";

import { api } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { Section } from "../components/Section";
import { useKept } from "../kept/store";
import type { Method } from "./method";
import { reasonNeeded } from "../validations/ValidationTable";

export function Approval({ method }: { method: Method }) {
  const approve = api.useMutation("post", "/api/methods/{method_id}/approval");
  if (method.approval_obstacle) {
    return (
      <Section title="Approval">
        <Text size="sm">{method.approval_obstacle}</Text>
      </Section>
    );
  }
  const doubtful = reasonNeeded(method.validations);
  return (
    <Decision
      action="Approve"
      effect="Practitioners can then use it in any case within its scope. Validations that are of no use serve no case."
      label={doubtful ? `Reason for approving (${doubtful})` : "Note (optional)"}
      required={doubtful !== null}
      pending={approve.isPending}
      onDecide={(note) =>
        approve.mutate({ params: { path: { method_id: method.id } }, body: { note } })
      }
    />
  );
}

export function Retirement({ method }: { method: Method }) {
  const retire = api.useMutation("post", "/api/methods/{method_id}/retirement");
  return (
    <Decision
      action="Retire"
      effect="No new analysis can then use it, and that cannot be undone. Results that rest on it stay as they are."
      label="Reason for retiring it"
      required
      pending={retire.isPending}
      onDecide={(note) =>
        retire.mutate({ params: { path: { method_id: method.id } }, body: { note } })
      }
    />
  );
}

interface Props {
  action: string;
  effect: string;
  label: string;
  required: boolean;
  pending: boolean;
  onDecide: (note: string) => void;
}

function Decision({ action, effect, label, required, pending, onDecide }: Props) {
  const [note, setNote] = useKept(`${useLocation().pathname} ${action}`, "");
  const title = `${action} this method?`;
  return (
    <Section title={title} description={effect}>
      <Stack>
        <Textarea
          label={label}
          required={required}
          autosize
          maxLength={2000}
          value={note}
          onChange={(event) => setNote(event.currentTarget.value)}
        />
        <Group>
          <ConfirmButton
            title={title}
            message={effect}
            loading={pending}
            disabled={required && !note.trim()}
            onConfirm={() => onDecide(note)}
          >
            {action}
          </ConfirmButton>
        </Group>
      </Stack>
    </Section>
  );
}
