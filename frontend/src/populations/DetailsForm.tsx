import { Button, Group, Stack, Textarea, TextInput } from "@mantine/core";

import type { Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { useKeptForm } from "../kept/useKeptForm";

type Details = Required<Schemas["PopulationDetails"]>;

interface Props {
  initial?: Details & { id: string };
  action: string;
  saving: { isPending: boolean; error: unknown };
  onSubmit: (details: Details, seen: Details) => Promise<unknown>;
}

export function DetailsForm({ initial, action, saving, onSubmit }: Props) {
  const { name = "", description = "", source = "", consent = "" } = initial ?? {};
  const form = useKeptForm(`population ${initial?.id ?? "new"}`, {
    initialValues: { name, description, source, consent },
  });
  const note = { autosize: true, minRows: 2, maxLength: 2000 };
  return (
    <form
      onSubmit={form.onSubmit(
        (values) => void onSubmit(values, form.seen).then(form.forget, form.onError),
      )}
    >
      <Stack>
        <TextInput
          label="Name"
          required
          maxLength={200}
          data-autofocus
          {...form.getInputProps("name")}
        />
        <Textarea
          label="Description"
          description="Who the speakers are, and how they were recorded."
          {...note}
          {...form.getInputProps("description")}
        />
        <Textarea
          label="Source"
          description="Who made the recordings, and how the laboratory came by them."
          {...note}
          {...form.getInputProps("source")}
        />
        <Textarea
          label="Consent"
          description="The consent, licence or other legal ground for keeping them. Reports quote all three notes."
          {...note}
          {...form.getInputProps("consent")}
        />
        <ErrorAlert error={saving.error} />
        <Group justify="flex-end">
          <Button type="submit" loading={saving.isPending}>
            {action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
