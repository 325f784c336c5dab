import { Anchor, Button, Stack, Table, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { EmptyState } from "../components/EmptyState";
import { formatDate } from "../components/format";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { PagedTable } from "../components/PagedTable";
import { useMainPaging } from "../components/usePaging";
import { KINDS, useMayStart } from "./plan";

const UNFINISHED = { running: "Still running", failed: "Stopped without a result", finished: "" };

export default function StudiesPage() {
  const paging = useMainPaging();
  const studies = api.useQuery(
    "get",
    "/api/studies",
    { params: { query: paging.query } },
    {
      refetchInterval: ({ state }) =>
        !!state.data?.items.some((each) => each.status === "running") && 3000,
    },
  );
  const start = useMayStart() && (
    <Button component={Link} to="/studies/new" leftSection={<IconPlus size={16} />}>
      New study
    </Button>
  );
  return (
    <Stack>
      <PageHeader
        title="Studies"
        description="Experiments on the laboratory's populations, which show how far a validation can be trusted. They never touch a case."
        actions={!!studies.data?.total && start}
      />
      <Loaded query={studies}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState title="No studies yet" action={start}>
              A study shows whether data must be like the case, how much testing within one session
              flatters a system, or whether more data would help. Practitioners and lab admins can
              start one.
            </EmptyState>
          ) : (
            <PagedTable
              paging={paging}
              total={total}
              label="Studies"
              head={["Study", "Finding", "Started"]}
              minWidth={560}
            >
              {items.map((study) => (
                <Table.Tr key={study.id}>
                  <Table.Td>
                    <Anchor component={Link} to={`/studies/${study.id}`} size="sm" fw={600}>
                      {study.title}
                    </Anchor>
                    <Text size="xs" c="dimmed">
                      {KINDS[study.kind].name} · {study.population}
                    </Text>
                  </Table.Td>
                  <Table.Td>{study.finding ?? UNFINISHED[study.status]}</Table.Td>
                  <Table.Td>
                    {formatDate(study.created_at)}
                    <Text size="xs" c="dimmed">
                      {study.started_by.name}
                    </Text>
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
