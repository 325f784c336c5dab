import { Alert, Stack, Table, Text } from "@mantine/core";
import { IconAlertTriangle, IconCheck } from "@tabler/icons-react";
import { keepPreviousData } from "@tanstack/react-query";

import { api, type Schemas } from "../api/client";
import { DataTable } from "../components/DataTable";
import { EmptyState } from "../components/EmptyState";
import { formatCount, formatDuration } from "../components/format";
import { Loaded } from "../components/Loaded";
import { Pager } from "../components/Pager";
import { usePaging } from "../components/usePaging";
import type { Filter } from "./filters";
import { about } from "./usePopulation";
import { capitalised, counted } from "./words";

const SESSIONS_SHOWN = 8;

export function SpeakerTable({ populationId, filter }: { populationId: string; filter: Filter }) {
  const paging = usePaging();
  const query = api.useQuery(
    "post",
    "/api/populations/{population_id}/coverage",
    { params: { ...about(populationId), query: paging.query }, body: filter },
    { placeholderData: keepPreviousData },
  );
  return (
    <Loaded query={query}>
      {(coverage) =>
        coverage.speakers === 0 ? (
          <EmptyState title="No speaker fits">Loosen or remove a filter.</EmptyState>
        ) : (
          <Stack gap="xs">
            <Support coverage={coverage} />
            <Text size="sm" c="dimmed">
              Under each speaking style and condition stand the sessions in which the speaker was
              recorded that way.
              {coverage.columns_not_shown > 0 &&
                ` Filter by style to see the ${counted(coverage.columns_not_shown, "rarer column")}.`}
            </Text>
            <DataTable
              label="Speakers by session, style and condition"
              head={[
                "Speaker",
                "Sessions",
                ...coverage.columns.map((column, place) => <Heading key={place} column={column} />),
                "Net speech",
                "Can be tested",
              ]}
            >
              {coverage.rows.map((row) => (
                <Table.Tr key={row.speaker}>
                  <Table.Th scope="row" fw={600}>
                    <bdi>{row.speaker}</bdi>
                  </Table.Th>
                  <Table.Td>{row.sessions}</Table.Td>
                  {row.cells.map((sessions, place) => (
                    <Table.Td key={place}>
                      {sessions.slice(0, SESSIONS_SHOWN).join(", ") || "–"}
                      {sessions.length > SESSIONS_SHOWN &&
                        ` and ${sessions.length - SESSIONS_SHOWN} more`}
                    </Table.Td>
                  ))}
                  <Table.Td>{formatDuration(row.net_speech_s)}</Table.Td>
                  <Table.Td c={row.testable ? undefined : "dimmed"}>
                    {row.testable
                      ? "Yes"
                      : row.sessions === 1
                        ? "No: one session"
                        : "No: one condition"}
                  </Table.Td>
                </Table.Tr>
              ))}
            </DataTable>
            <Pager paging={paging} total={coverage.speakers} />
          </Stack>
        )
      }
    </Loaded>
  );
}

function Support({ coverage }: { coverage: Schemas["Coverage"] }) {
  const isEnough = coverage.support === "enough";
  return (
    <Alert
      role="status"
      color={isEnough ? "green" : "yellow"}
      icon={isEnough ? <IconCheck /> : <IconAlertTriangle />}
      title={`${formatCount(coverage.testable_speakers)} of ${counted(coverage.speakers, "speaker")} can be tested`}
    >
      {coverage.advice} A test speaker needs a questioned and a known recording from different
      sessions, which are separate occasions of recording.
    </Alert>
  );
}

function Heading({ column }: { column: Schemas["CoverageColumn"] }) {
  return (
    <>
      <bdi>{capitalised(column.style || "no style given")}</bdi>,{" "}
      {column.condition ?? "either side"}
      <Text size="xs" c="dimmed">
        {counted(column.speakers, "speaker")}, {formatCount(column.speakers_with_two_sessions)} with
        2+ sessions
      </Text>
    </>
  );
}
