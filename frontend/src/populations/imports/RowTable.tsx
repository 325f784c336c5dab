import { Badge, Table, Text } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";

import { api } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { PagedTable } from "../../components/PagedTable";
import { usePaging } from "../../components/usePaging";
import { about } from "../usePopulation";
import { listAttributes } from "../words";

const STATUSES = {
  problem: { label: "Problem", color: "red" },
  flagged: { label: "Suspected copy", color: "yellow" },
  changed: { label: "Correction", color: "blue" },
  present: { label: "Already there", color: "gray" },
  ready: { label: "Ready", color: "green" },
  unchecked: { label: "To check", color: "gray" },
};

export function RowTable({
  populationId,
  isChecked,
  isEnding,
}: {
  populationId: string;
  isChecked: boolean;
  /** An import that was admitted has no rows left to fetch. */
  isEnding: boolean;
}) {
  const paging = usePaging();
  const query = api.useQuery(
    "get",
    "/api/populations/{population_id}/import/rows",
    { params: { ...about(populationId), query: paging.query } },
    { placeholderData: keepPreviousData, enabled: !isEnding },
  );
  return (
    <Loaded query={query}>
      {({ items, total }) => (
        <PagedTable
          paging={paging}
          total={total}
          label="Rows of the import, problems first"
          minWidth={820}
          head={["Row", "Status", "File", "Speaker", "Session", "Details"]}
        >
          {items.map((row) => {
            const status =
              STATUSES[row.status === "ready" && !isChecked ? "unchecked" : row.status];
            const condition = row.condition && { condition: row.condition };
            const channel = row.channel && { channel: String(row.channel) };
            return (
              <Table.Tr key={row.row} style={{ verticalAlign: "top" }}>
                <Table.Td>{row.row}</Table.Td>
                <Table.Td>
                  <Badge color={status.color} miw="max-content">
                    {status.label}
                  </Badge>
                </Table.Td>
                {[row.file, row.speaker, row.session].map((text, place) => (
                  <Table.Td key={place} maw={280}>
                    <bdi>{text}</bdi>
                  </Table.Td>
                ))}
                <Table.Td w="40%">
                  {row.messages.map((message, place) => (
                    <Text key={place} size="sm">
                      {message}
                    </Text>
                  ))}
                  <Text size="xs" c="dimmed" lineClamp={2}>
                    {listAttributes({ ...condition, ...(channel || null), ...row.attributes })}
                  </Text>
                </Table.Td>
              </Table.Tr>
            );
          })}
        </PagedTable>
      )}
    </Loaded>
  );
}
