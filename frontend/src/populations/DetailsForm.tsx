import { Button, Group, Stack, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";

import type { Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";

type Details = Required<Schemas["PopulationDetails"]>;

interface Props {
  initial?: Details;
  action: string;
  saving: { isPending: boolean; error: unknown };
  onSubmit: (details: Details) => void;
}

export function DetailsForm({ initial, action, saving, onSubmit }: Props) {
  const { name = "", description = "", source = "", consent = "" } = initial ?? {};
  const form = useForm({ initialValues: { name, description, source, consent } });
  const note = { autosize: true, minRows: 2, maxLength: 2000 };
  return (
    <form onSubmit={form.onSubmit(onSubmit)}>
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
