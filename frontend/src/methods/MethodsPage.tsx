import { Anchor, Button, Stack, Table, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { EmptyState } from "../components/EmptyState";
import { formatDate } from "../components/format";
import { Loaded } from "../components/Loaded";
import { PagedTable } from "../components/PagedTable";
import { PageHeader } from "../components/PageHeader";
import { useMainPaging } from "../components/usePaging";
import { Status, useMayBuild } from "./method";

export default function MethodsPage() {
  const paging = useMainPaging();
  const methods = api.useQuery("get", "/api/methods", { params: { query: paging.query } });
  const build = useMayBuild() && (
    <Button component={Link} to="/methods/new" leftSection={<IconPlus size={16} />}>
      New method
    </Button>
  );
  return (
    <Stack>
      <PageHeader
        title="Methods"
        description="Validations that the laboratory has made once for a kind of case. When a reviewer has approved one, any case within its scope gets its likelihood ratios at once."
        actions={!!methods.data?.total && build}
      />
      <Loaded query={methods}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState title="No methods yet" action={build}>
              A practitioner or lab admin builds a method from a population, with no case’s audio in
              it.
            </EmptyState>
          ) : (
            <PagedTable
              label="Methods"
              head={["Method", "Scope", "Status", "Built"]}
              paging={paging}
              total={total}
            >
              {items.map((each) => (
                <Table.Tr key={each.id}>
                  <Table.Td>
                    <Anchor component={Link} to={`/methods/${each.id}`} size="sm" fw={600}>
                      <bdi>{each.name}</bdi>, version {each.version}
                    </Anchor>
                    <Text size="xs" c="dimmed">
                      {each.population}
                    </Text>
                  </Table.Td>
                  <Table.Td>{each.scope}</Table.Td>
                  <Table.Td>
                    <Status status={each.status} />
                  </Table.Td>
                  <Table.Td>
                    {formatDate(each.created_at)}, by <bdi>{each.built_by.name}</bdi>
                  </Table.Td>
                </Table.Tr>
              ))}
            </PagedTable>
          )
        }
      </Loaded>
    </Stack>
  );
}
