import { Button, Group, Stack, Text, Textarea } from "@mantine/core";

import { api } from "../api/client";
import { useUser } from "../api/session";
import { ErrorAlert } from "../components/ErrorAlert";
import { useIsKept } from "../kept/store";
import { useKeptForm } from "../kept/useKeptForm";

export function QualificationsForm() {
  const unsaved = useIsKept("qualifications");
  const form = useKeptForm("qualifications", {
    initialValues: { qualifications: useUser().qualifications },
  });
  const save = api.useMutation("put", "/api/me/qualifications", { meta: { inline: true } });
  const submit = form.onSubmit(
    (body) =>
      void save.mutateAsync({ body: { ...body, seen: form.seen } }).then(form.saved, form.onError),
  );
  return (
    <form onSubmit={submit}>
      <Stack maw={620}>
        <Textarea
          label="Your qualifications"
          autosize
          minRows={2}
          maxLength={500}
          dir="auto"
          {...form.getInputProps("qualifications")}
        />
        <ErrorAlert error={save.error} />
        <Group gap="xs">
          <Button type="submit" loading={save.isPending}>
            Save
          </Button>
          <Text size="sm" role="status">
            {save.isSuccess && !unsaved && "Saved."}
          </Text>
        </Group>
      </Stack>
    </form>
  );
}
