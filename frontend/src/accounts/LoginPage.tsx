import { Button, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";

import { api } from "../api/client";
import { startSession, useLogOut } from "../api/session";
import { Doorway } from "../components/Doorway";
import { ErrorAlert } from "../components/ErrorAlert";
import { PasswordForm } from "./PasswordForm";

export function LoginPage() {
  const form = useForm({ initialValues: { username: "", password: "" } });
  const logIn = api.useMutation("post", "/api/login", {
    meta: { inline: true },
    onSuccess: startSession,
  });
  return (
    <Doorway title="Log in">
      <form onSubmit={form.onSubmit((body) => logIn.mutate({ body }))}>
        <Stack>
          <TextInput
            label="Username"
            autoComplete="username"
            autoCapitalize="none"
            autoFocus
            required
            withAsterisk={false}
            {...form.getInputProps("username")}
          />
          <PasswordInput
            label="Password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            {...form.getInputProps("password")}
          />
          <ErrorAlert error={logIn.error} />
          <Button type="submit" loading={logIn.isPending}>
            Log in
          </Button>
          <Text size="xs" c="dimmed">
            Your lab admin creates accounts and resets passwords.
          </Text>
        </Stack>
      </form>
    </Doorway>
  );
}

export function TemporaryPasswordPage() {
  const logOut = useLogOut();
  return (
    <Doorway title="Choose your own password">
      <Stack>
        <Text size="sm">
          Someone else set the password that you just used. Replace it, so that only you can act
          under your name.
        </Text>
        <PasswordForm />
        <Button variant="subtle" w="fit-content" onClick={logOut}>
          Log out
        </Button>
      </Stack>
    </Doorway>
  );
}
