import { Anchor, Stack, Table, Text } from "@mantine/core";
import { Link } from "react-router";

import { api } from "../api/client";
import { formatDateTime } from "../components/format";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { PagedTable } from "../components/PagedTable";
import { Section } from "../components/Section";
import { usePaging } from "../components/usePaging";
import { stateOf } from "./report";

function Queue({ waiting, title, empty }: { waiting: boolean; title: string; empty: string }) {
  const paging = usePaging();
  const query = { ...paging.query, waiting };
  const queue = api.useQuery(
    "get",
    "/api/reviews",
    { params: { query } },
    { refetchInterval: 30_000 },
  );
  return (
    <Section title={title}>
      <Loaded query={queue}>
        {({ items, total }) =>
          total === 0 ? (
            <Text size="sm">{empty}</Text>
          ) : (
            <PagedTable
              paging={paging}
              total={total}
              stack
              label={title}
              head={["Case", "Title", "Report", "Sent by", "Sent"]}
            >
              {items.map((entry) => (
                <Table.Tr key={entry.identifier}>
                  <Table.Td>
                    <Anchor component={Link} to={`/cases/${entry.case_id}/report`} inherit>
                      <bdi>{entry.reference}</bdi>
                    </Anchor>
                  </Table.Td>
                  <Table.Td>
                    <bdi>{entry.title}</bdi>
                  </Table.Td>
                  <Table.Td>
                    {stateOf(entry)}
                    {entry.replaced_by && ` by ${entry.replaced_by}`}
                    <Text size="xs" c="dimmed">
                      {entry.identifier}, version {entry.version}
                    </Text>
                    {entry.changed.length > 0 && (
                      <Text size="xs" c="orange.9">
                        Changed since: {entry.changed.join(", ")}
                      </Text>
                    )}
                  </Table.Td>
                  <Table.Td>{entry.sent_by?.name}</Table.Td>
                  <Table.Td>{entry.sent_at && formatDateTime(entry.sent_at)}</Table.Td>
                </Table.Tr>
              ))}
            </PagedTable>
          )
        }
      </Loaded>
    </Section>
  );
}

export default function QueuePage() {
  return (
    <Stack>
      <PageHeader
        title="Reviews"
        description="Reports that practitioners have sent to you. You can read each one's whole case."
      />
      <Queue
        waiting
        title="Waiting for you"
        empty="Nothing is waiting. A report appears here when a practitioner sends it to you."
      />
      <Queue waiting={false} title="Dealt with" empty="You have not yet decided on any report." />
    </Stack>
  );
}
