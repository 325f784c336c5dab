import { Box, Table } from "@mantine/core";

import type { Schemas } from "../api/client";
import { DataTable } from "../components/DataTable";
import { Facts } from "../components/Facts";
import { formatDateTime } from "../components/format";

type AuditEvent = Schemas["AuditEventOut"];

export function AuditTable({ events }: { events: AuditEvent[] }) {
  return (
    <DataTable stack label="Audit events" head={["No.", "When", "Who", "What"]} minWidth={620}>
      {events.map((event) => (
        <Table.Tr key={event.number} style={{ verticalAlign: "top" }}>
          <Table.Td w={70} c="dimmed">
            {event.number}
          </Table.Td>
          <Table.Td w={180}>{formatDateTime(event.at)}</Table.Td>
          <Table.Td w="22%">{event.actor_name ?? "The software"}</Table.Td>
          <Table.Td>
            <details>
              <summary style={{ cursor: "pointer" }}>{event.description}</summary>
              <Box mt="xs">
                <Facts items={record(event)} />
              </Box>
            </details>
          </Table.Td>
        </Table.Tr>
      ))}
    </DataTable>
  );
}

function record({ at, case_id, subject_id, details, hash }: AuditEvent): [string, string][] {
  return Object.entries({ exact_time: at, ...details, case_id, subject_id, event_hash: hash })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [
      name.replaceAll("_", " "),
      typeof value === "string" ? value : JSON.stringify(value),
    ]);
}
