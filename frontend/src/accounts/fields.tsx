/** Fields that several account forms share. */

import {
  Checkbox,
  type CheckboxGroupProps,
  PasswordInput,
  type PasswordInputProps,
  Stack,
  TextInput,
  type TextInputProps,
} from "@mantine/core";

import { type Role, ROLE_NAMES } from "../api/session";

const DUTIES: Record<Role, string> = {
  practitioner: "Opens cases, runs analyses and writes reports.",
  admin: "Keeps accounts and populations. This role alone opens no case.",
  reviewer: "Approves or returns other people's reports.",
};

export function NameField(props: TextInputProps) {
  return (
    <TextInput
      label="Full name"
      description="As it should appear in reports."
      maxLength={200}
      required
      {...props}
    />
  );
}

export function UsernameField(props: TextInputProps) {
  return (
    <TextInput
      label="Username"
      description="For logging in. It has no spaces."
      autoCapitalize="none"
      maxLength={100}
      required
      {...props}
    />
  );
}

export function NewPasswordField(props: PasswordInputProps) {
  return (
    <PasswordInput
      description="At least 12 characters. A few unrelated words make a good one."
      autoComplete="new-password"
      required
      {...props}
    />
  );
}

/** Validates a form's `repeated` field, since nobody else can tell them what they typed. */
export function checkRepeated(repeated: string, { password }: { password: string }) {
  return repeated === password ? null : "The two passwords differ.";
}

export function RolesField({
  fixed,
  ...props
}: Omit<CheckboxGroupProps, "children"> & { fixed?: Role }) {
  return (
    <Checkbox.Group label="Roles" {...props}>
      <Stack gap="xs" mt={6}>
        {(Object.keys(DUTIES) as Role[]).map((role) => (
          <Checkbox
            key={role}
            value={role}
            label={ROLE_NAMES[role]}
            description={DUTIES[role]}
            disabled={role === fixed}
          />
        ))}
      </Stack>
    </Checkbox.Group>
  );
}
