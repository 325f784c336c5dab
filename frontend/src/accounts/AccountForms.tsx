/** What the admin does to an account. Each form is shown in a dialog. */

import { Button, Group, Stack, Switch, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";

import { api } from "../api/client";
import { type Role, type User, useUser } from "../api/session";
import { ErrorAlert } from "../components/ErrorAlert";
import { useKeptForm } from "../kept/useKeptForm";
import { NameField, NewPasswordField, RolesField, UsernameField } from "./fields";

interface Props {
  onDone: () => void;
}

function Footer({
  mutation,
  children,
}: {
  mutation: { error: unknown; isPending: boolean };
  children: ReactNode;
}) {
  return (
    <>
      <ErrorAlert error={mutation.error} />
      <Group justify="flex-end">
        <Button type="submit" loading={mutation.isPending}>
          {children}
        </Button>
      </Group>
    </>
  );
}

const TEMPORARY = {
  label: "Temporary password",
  description: "At least 12 characters. They replace it when they next log in.",
  defaultVisible: true,
};

export function NewAccountForm({ onDone }: Props) {
  const roles: Role[] = ["practitioner"];
  const form = useForm({ initialValues: { name: "", username: "", password: "", roles } });
  const create = api.useMutation("post", "/api/users", {
    meta: { inline: true },
    onSuccess: onDone,
  });
  return (
    <form onSubmit={form.onSubmit((body) => create.mutate({ body }))}>
      <Stack>
        <NameField data-autofocus {...form.getInputProps("name")} />
        <UsernameField autoComplete="off" {...form.getInputProps("username")} />
        <NewPasswordField {...TEMPORARY} {...form.getInputProps("password")} />
        <RolesField {...form.getInputProps("roles")} />
        <Footer mutation={create}>Create account</Footer>
      </Stack>
    </form>
  );
}

export function EditAccountForm({ user, onDone }: Props & { user: User }) {
  const isSelf = useUser().id === user.id;
  const form = useKeptForm(`account ${user.id}`, {
    initialValues: { name: user.name, roles: user.roles, active: user.active },
  });
  const change = api.useMutation("put", "/api/users/{user_id}", {
    meta: { inline: true },
    onSuccess: onDone,
  });
  const params = { path: { user_id: user.id } };
  return (
    <form
      onSubmit={form.onSubmit(
        (body) =>
          void change
            .mutateAsync({ params, body: { ...body, seen: form.seen } })
            .then(form.forget, form.onError),
      )}
    >
      <Stack>
        <NameField data-autofocus {...form.getInputProps("name")} />
        <RolesField fixed={isSelf ? "admin" : undefined} {...form.getInputProps("roles")} />
        {!isSelf && (
          <Switch
            label="Can log in"
            description="Turning this off ends their logins and tokens at once. Their work stays."
            {...form.getInputProps("active", { type: "checkbox" })}
          />
        )}
        <Footer mutation={change}>Save</Footer>
      </Stack>
    </form>
  );
}

export function ResetPasswordForm({ user, onDone }: Props & { user: User }) {
  const form = useForm({ initialValues: { password: "" } });
  const reset = api.useMutation("put", "/api/users/{user_id}/password", {
    meta: { inline: true },
    onSuccess: onDone,
  });
  const params = { path: { user_id: user.id } };
  return (
    <form onSubmit={form.onSubmit((body) => reset.mutate({ params, body }))}>
      <Stack>
        <Text size="sm">This ends every login and API token of {user.name}.</Text>
        <NewPasswordField data-autofocus {...TEMPORARY} {...form.getInputProps("password")} />
        <Footer mutation={reset}>Reset password</Footer>
      </Stack>
    </form>
  );
}
