import { Alert, Button, PasswordInput, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";

import { api } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { checkRepeated, NewPasswordField } from "./fields";

export function PasswordForm() {
  const form = useForm({
    initialValues: { current_password: "", password: "", repeated: "" },
    validate: { repeated: checkRepeated },
  });
  const change = api.useMutation("put", "/api/me/password", {
    meta: { inline: true },
    onSuccess: () => form.reset(),
  });
  const submit = form.onSubmit(({ current_password, password }) =>
    change.mutate({ body: { current_password, password } }),
  );
  return (
    <form onSubmit={submit}>
      <Stack maw={420}>
        <PasswordInput
          label="Current password"
          autoComplete="current-password"
          required
          {...form.getInputProps("current_password")}
        />
        <NewPasswordField label="New password" {...form.getInputProps("password")} />
        <NewPasswordField label="Repeat it" description="" {...form.getInputProps("repeated")} />
        <ErrorAlert error={change.error} />
        {change.isSuccess && <Alert color="green">Your password is changed.</Alert>}
        <Button type="submit" w="fit-content" loading={change.isPending}>
          Change password
        </Button>
      </Stack>
    </form>
  );
}
