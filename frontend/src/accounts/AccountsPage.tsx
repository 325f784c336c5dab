import { Badge, Button, Group, Modal, Table } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

import { api } from "../api/client";
import { describeRoles, type User, useUser } from "../api/session";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { PagedTable } from "../components/PagedTable";
import { useMainPaging } from "../components/usePaging";
import { EditAccountForm, NewAccountForm, ResetPasswordForm } from "./AccountForms";

export default function AccountsPage() {
  const self = useUser();
  const paging = useMainPaging(50);
  const users = api.useQuery("get", "/api/users", { params: { query: paging.query } });
  const [dialog, setDialog] = useState<{ title: string; form: ReactNode }>();
  const close = () => setDialog(undefined);
  const add = () => setDialog({ title: "New account", form: <NewAccountForm onDone={close} /> });
  const edit = (user: User) =>
    setDialog({
      title: `Edit ${user.username}`,
      form: <EditAccountForm user={user} onDone={close} />,
    });
  const reset = (user: User) =>
    setDialog({ title: "Reset password", form: <ResetPasswordForm user={user} onDone={close} /> });
  return (
    <>
      <PageHeader
        title="Accounts"
        description="One person may hold several roles, but nobody reviews their own work. Accounts are disabled rather than deleted, because reports name who did the work."
        actions={
          users.data && (
            <Button leftSection={<IconPlus size={16} />} onClick={add}>
              New account
            </Button>
          )
        }
      />
      <Loaded query={users}>
        {({ items, total }) => (
          <PagedTable
            paging={paging}
            total={total}
            stack
            label="Accounts"
            head={["Name", "Username", "Roles", "Status", ""]}
            minWidth={760}
          >
            {items.map((user) => (
              <Table.Tr key={user.id}>
                <Table.Td fw={500}>{user.name}</Table.Td>
                <Table.Td>{user.username}</Table.Td>
                <Table.Td>{describeRoles(user.roles)}</Table.Td>
                <Table.Td>
                  <Status user={user} />
                </Table.Td>
                <Table.Td>
                  <Group gap="xs" justify="flex-end" wrap="nowrap">
                    {user.id !== self.id && (
                      <Button size="xs" variant="default" onClick={() => reset(user)}>
                        Reset password
                      </Button>
                    )}
                    <Button size="xs" variant="default" onClick={() => edit(user)}>
                      Edit
                    </Button>
                  </Group>
                </Table.Td>
              </Table.Tr>
            ))}
          </PagedTable>
        )}
      </Loaded>
      <Modal opened={!!dialog} onClose={close} title={dialog?.title}>
        {dialog?.form}
      </Modal>
    </>
  );
}

function Status({ user }: { user: User }) {
  if (!user.active) return <Badge color="gray">Disabled</Badge>;
  if (user.must_change_password) return <Badge color="yellow">Temporary password</Badge>;
  return <Badge color="green">Active</Badge>;
}
