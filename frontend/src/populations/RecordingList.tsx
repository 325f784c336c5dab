import { Anchor, Badge, Modal, Stack, Table, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";

import { api, type Schemas } from "../api/client";
import { DataTable } from "../components/DataTable";
import { EmptyState } from "../components/EmptyState";
import { formatDuration } from "../components/format";
import { Loaded } from "../components/Loaded";
import { Pager } from "../components/Pager";
import { SearchInput } from "../components/SearchInput";
import { useInAddress } from "../components/useInAddress";
import { usePaging } from "../components/usePaging";
import type { Filter } from "./filters";
import { RecordingDetails } from "./RecordingDetails";
import { about } from "./usePopulation";
import { listAttributes } from "./words";

type Recording = Schemas["PopulationRecordingOut"];

interface Props {
  populationId: string;
  filter: Filter;
  onlyCopies?: boolean;
}

export function RecordingList({ populationId, filter, onlyCopies = false }: Props) {
  const [typed, setTyped] = useInAddress("search");
  const [text] = useDebouncedValue(typed.trim(), 250);
  const [opened, setOpened] = useState<Recording | null>(null);
  const search = { filter, text, only_copies: onlyCopies };
  return (
    <Stack gap="xs">
      <SearchInput
        aria-label="Search by file or speaker"
        placeholder="File or speaker"
        maw={290}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      <Results
        key={JSON.stringify(search)}
        populationId={populationId}
        search={search}
        onOpen={setOpened}
      />
      <Modal
        opened={opened !== null}
        onClose={() => setOpened(null)}
        size="lg"
        title={<bdi style={{ fontWeight: 600, overflowWrap: "anywhere" }}>{opened?.name}</bdi>}
      >
        {opened && <RecordingDetails recording={opened} onDone={() => setOpened(null)} />}
      </Modal>
    </Stack>
  );
}

interface ResultsProps {
  populationId: string;
  search: Schemas["RecordingSearch"];
  onOpen: (recording: Recording) => void;
}

function Results({ populationId, search, onOpen }: ResultsProps) {
  const paging = usePaging();
  const query = api.useQuery(
    "post",
    "/api/populations/{population_id}/search",
    { params: { ...about(populationId), query: paging.query }, body: search },
    { placeholderData: keepPreviousData },
  );
  return (
    <Loaded query={query}>
      {({ items, total }) =>
        total === 0 ? (
          <EmptyState title="No recording fits">
            Loosen a filter, or search for fewer letters.
          </EmptyState>
        ) : (
          <>
            <Text size="sm" c="dimmed">
              Choose a file to listen to it and see its details.
            </Text>
            <DataTable
              label="Recordings"
              minWidth={820}
              head={["File", "Speaker", "Session", "Condition", "Net speech", "Attributes"]}
            >
              {items.map((each) => (
                <Table.Tr key={each.id}>
                  <Table.Td>
                    <Anchor
                      component="button"
                      type="button"
                      size="sm"
                      ta="start"
                      mr="xs"
                      onClick={() => onOpen(each)}
                    >
                      <bdi>{each.name}</bdi>
                    </Anchor>
                    {each.copy_of.length > 0 && <Badge color="yellow">Suspected copy</Badge>}
                    {each.warnings.length > 0 && <Badge color="gray">Warning</Badge>}
                  </Table.Td>
                  <Table.Td>
                    <bdi>{each.speaker}</bdi>
                  </Table.Td>
                  <Table.Td>
                    <bdi>{each.session}</bdi>
                  </Table.Td>
                  <Table.Td>{each.condition ?? "either side"}</Table.Td>
                  <Table.Td>{formatDuration(each.quality.net_speech_s)}</Table.Td>
                  <Table.Td maw={420}>
                    <Text size="xs" c="dimmed" lineClamp={2}>
                      {listAttributes(each.attributes)}
                    </Text>
                  </Table.Td>
                </Table.Tr>
              ))}
            </DataTable>
            <Pager paging={paging} total={total} />
          </>
        )
      }
    </Loaded>
  );
}
