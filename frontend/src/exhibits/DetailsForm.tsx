import { Autocomplete, Button, Group, Radio, Stack, TextInput } from "@mantine/core";

import { api } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { useKeptForm } from "../kept/useKeptForm";
import { type Exhibit, useExhibitAddress } from "./exhibit";

const STYLES = ["conversation", "interview", "monologue", "read", "shouted", "whispered"];

export function DetailsForm({ exhibit, onDone }: { exhibit: Exhibit; onDone: () => void }) {
  const { path } = useExhibitAddress(exhibit.id);
  const save = api.useMutation("put", "/api/cases/{case_id}/exhibits/{exhibit_id}", {
    meta: { inline: true },
  });
  const { side, reference, language, style, session } = exhibit;
  const form = useKeptForm(`exhibit ${exhibit.id}`, {
    initialValues: {
      side,
      reference,
      language,
      style,
      session,
      recorded_on: exhibit.recorded_on ?? "",
    },
  });
  const done = () => {
    form.forget();
    onDone();
  };
  const submit = form.onSubmit((values) => {
    const body = { ...values, recorded_on: values.recorded_on || null, seen: form.seen };
    save.mutateAsync({ params: { path }, body }).then(done, form.onError);
  });
  return (
    <form onSubmit={submit}>
      <Stack>
        <TextInput
          label="Exhibit reference"
          description="As on the exhibit’s label or the submission form."
          maxLength={200}
          data-autofocus
          {...form.getInputProps("reference")}
        />
        <TextInput label="Date of recording" type="date" {...form.getInputProps("recorded_on")} />
        <TextInput label="Language" maxLength={200} {...form.getInputProps("language")} />
        <Autocomplete
          label="Speaking style"
          description="Use the population’s word for it: the report points out any difference."
          data={STYLES}
          maxLength={200}
          {...form.getInputProps("style")}
        />
        <TextInput
          label="Session"
          description="Give the parts of one interview or call the same name here. A speaker’s speech in them is then joined."
          maxLength={200}
          {...form.getInputProps("session")}
        />
        <Radio.Group label="Side" {...form.getInputProps("side")}>
          <Group mt={4}>
            <Radio value="questioned" label="Questioned" />
            <Radio value="known" label="Known" />
          </Group>
        </Radio.Group>
        <ErrorAlert error={save.error} />
        <Group justify="flex-end">
          <Button variant="default" onClick={done}>
            Cancel
          </Button>
          <Button type="submit" loading={save.isPending}>
            Save details
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
