import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";

import { api } from "../api/client";
import { useUser } from "../api/session";
import { ErrorAlert } from "../components/ErrorAlert";

export function QualificationsForm() {
  const form = useForm({ initialValues: { qualifications: useUser().qualifications } });
  const save = api.useMutation("put", "/api/me/qualifications", { meta: { inline: true } });
  const submit = form.onSubmit((body) =>
    save.mutate({ body }, { onSuccess: () => form.resetDirty(body) }),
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
            {save.isSuccess && !form.isDirty() && "Saved."}
          </Text>
        </Group>
      </Stack>
    </form>
  );
}
