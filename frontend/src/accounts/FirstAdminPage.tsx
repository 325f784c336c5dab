import { Button, Code, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useLocation } from "react-router";

import { api } from "../api/client";
import { type Role, startSession } from "../api/session";
import { Doorway } from "../components/Doorway";
import { ErrorAlert } from "../components/ErrorAlert";
import { checkRepeated, NameField, NewPasswordField, RolesField, UsernameField } from "./fields";

export function FirstAdminPage() {
  const invitation = useLocation().hash.slice(1);
  const roles: Role[] = ["admin", "practitioner"];
  const form = useForm({
    initialValues: { name: "", username: "", password: "", repeated: "", roles },
    validate: { repeated: checkRepeated },
  });
  const create = api.useMutation("post", "/api/setup", {
    meta: { inline: true },
    onSuccess: startSession,
  });
  if (!invitation) {
    return (
      <Doorway title="This laboratory has no account yet">
        <Text size="sm">
          Open the link that <Code>voicecase serve</Code> printed when it started. It creates the
          first lab admin.
        </Text>
      </Doorway>
    );
  }
  const submit = form.onSubmit(({ name, username, password, roles }) =>
    create.mutate({ body: { invitation, name, username, password, roles } }),
  );
  return (
    <Doorway title="Create the first admin">
      <form onSubmit={submit}>
        <Stack>
          <NameField autoFocus {...form.getInputProps("name")} />
          <UsernameField autoComplete="username" {...form.getInputProps("username")} />
          <NewPasswordField label="Password" {...form.getInputProps("password")} />
          <NewPasswordField label="Repeat it" description="" {...form.getInputProps("repeated")} />
          <RolesField fixed="admin" {...form.getInputProps("roles")} />
          <ErrorAlert error={create.error} />
          <Button type="submit" loading={create.isPending}>
            Create account
          </Button>
        </Stack>
      </form>
    </Doorway>
  );
}
