import { Alert, Button, Code, Group, Stack, Table, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";

import { api, type Schemas } from "../api/client";
import { describeRoles, useUser } from "../api/session";
import { ConfirmButton } from "../components/ConfirmButton";
import { DataTable } from "../components/DataTable";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatDateTime } from "../components/format";
import { Loaded } from "../components/Loaded";
import { NumberField } from "../components/NumberField";
import { PageHeader } from "../components/PageHeader";
import { Section } from "../components/Section";
import { PasswordForm } from "./PasswordForm";
import { QualificationsForm } from "./QualificationsForm";

export default function OwnAccountPage() {
  const user = useUser();
  const credentials = api.useQuery("get", "/api/me/credentials");
  return (
    <>
      <PageHeader
        title="Your account"
        description={`${user.name} (${user.username}) · ${describeRoles(user.roles)}`}
      />
      <Stack>
        {user.roles.includes("practitioner") && (
          <Section
            title="As an author"
            description="The cover of each report that you write gives these beside your name."
          >
            <QualificationsForm />
          </Section>
        )}
        <Section
          title="Password"
          description="Changing it ends your other logins and all your API tokens."
        >
          <PasswordForm />
        </Section>
        <Section title="Logins and API tokens" description="Revoke any that you do not recognise.">
          <Loaded query={credentials}>
            {(items) => (
              <DataTable
                stack
                label="Logins and API tokens"
                head={["What", "Valid", ""]}
                minWidth={620}
              >
                {items.map((credential) => (
                  <CredentialRow key={credential.id} credential={credential} />
                ))}
              </DataTable>
            )}
          </Loaded>
        </Section>
        <Section
          title="New API token"
          description="A token lets a script act as you, with all your roles."
        >
          <TokenForm valid={credentials.data?.map(({ id }) => id) ?? []} />
        </Section>
      </Stack>
    </>
  );
}

function CredentialRow({ credential }: { credential: Schemas["CredentialOut"] }) {
  const revoke = api.useMutation("delete", "/api/me/credentials/{credential_id}");
  const what = `${credential.kind === "login" ? "Login from" : "Token:"} ${credential.label}`;
  return (
    <Table.Tr>
      <Table.Td>{what}</Table.Td>
      <Table.Td>
        {formatDateTime(credential.created_at)} to {formatDateTime(credential.expires_at)}
      </Table.Td>
      <Table.Td ta="right">
        {credential.current ? (
          "This browser"
        ) : (
          <ConfirmButton
            size="xs"
            title="Revoke this?"
            message={`${what}. It stops working at once.`}
            loading={revoke.isPending}
            onConfirm={() => revoke.mutate({ params: { path: { credential_id: credential.id } } })}
          >
            Revoke
          </ConfirmButton>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

function TokenForm({ valid }: { valid: string[] }) {
  const form = useForm({ initialValues: { label: "", days: 90 } });
  const create = api.useMutation("post", "/api/me/tokens", {
    meta: { inline: true },
    onSuccess: () => form.reset(),
  });
  return (
    <form onSubmit={form.onSubmit((body) => create.mutate({ body }))}>
      <Stack>
        <Group align="flex-end">
          <TextInput
            label="What it is for"
            w={280}
            maxLength={200}
            required
            {...form.getInputProps("label")}
          />
          <NumberField
            label="Days it lasts"
            w={130}
            required
            value={form.values.days}
            onChange={(days) => form.setFieldValue("days", days)}
          />
          <Button type="submit" loading={create.isPending}>
            Create token
          </Button>
        </Group>
        <ErrorAlert error={create.error} />
        {create.data && valid.includes(create.data.id) && (
          <Alert color="green" title="Copy the token now: it is shown only once">
            Send this header with each request:{" "}
            <Code style={{ overflowWrap: "anywhere", userSelect: "all" }}>
              Authorization: Bearer {create.data.token}
            </Code>
          </Alert>
        )}
      </Stack>
    </form>
  );
}
