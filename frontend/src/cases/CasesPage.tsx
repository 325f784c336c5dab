import { Anchor, Button, Group, SegmentedControl, Stack, Table } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { keepPreviousData } from "@tanstack/react-query";
import { Link } from "react-router";
import { api } from "../api/client";
import { useUser } from "../api/session";
import { EmptyState } from "../components/EmptyState";
import { formatDate, formatDateTime } from "../components/format";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { PagedTable } from "../components/PagedTable";
import { SearchInput } from "../components/SearchInput";
import { useInAddress } from "../components/useInAddress";
import { useMainPaging } from "../components/usePaging";

type State = "open" | "closed" | "purged";

const STATES: { value: State; label: string }[] = [
  { value: "open", label: "Open" },
  { value: "closed", label: "Closed" },
  { value: "purged", label: "Purged" },
];

export default function CasesPage() {
  const [asked, setState] = useInAddress("state", "open");
  const state = STATES.find(({ value }) => value === asked)?.value ?? "open";
  const [typed, setTyped] = useInAddress("search");
  const [search] = useDebouncedValue(typed.trim(), 250);
  const practitioner = useUser().roles.includes("practitioner");
  return (
    <Stack>
      <PageHeader
        title="Cases"
        description="Your own cases, and those that were shared with you or sent to you."
        actions={
          practitioner && (
            <Button component={Link} to="/cases/new" leftSection={<IconPlus size={16} />}>
              Open a case
            </Button>
          )
        }
      />
      <Group justify="space-between">
        <SegmentedControl
          aria-label="Cases to show"
          data={STATES}
          value={state}
          onChange={setState}
        />
        <SearchInput
          aria-label="Search by reference or title"
          placeholder="Reference or title"
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
      </Group>
      <CaseList key={`${state} ${search}`} state={state} search={search} />
    </Stack>
  );
}

function CaseList({ state, search }: { state: State; search: string }) {
  const paging = useMainPaging();
  const cases = api.useQuery(
    "get",
    "/api/cases",
    { params: { query: { ...paging.query, state, search } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Loaded query={cases}>
      {({ items, total }) =>
        total === 0 ? (
          <EmptyState title={search ? "No case found" : `No ${state} cases`}>
            {search
              ? `No ${state} case has that in its reference or title. Try fewer letters.`
              : "A case asks whether the voice on a questioned recording is the suspect on a known one. Choose “Open a case” to begin."}
          </EmptyState>
        ) : (
          <PagedTable
            paging={paging}
            total={total}
            label="Cases"
            head={["Reference", "Title", "Owner", "Opened"]}
          >
            {items.map((each) => (
              <Table.Tr key={each.id}>
                <Table.Td>
                  <Anchor component={Link} to={`/cases/${each.id}`} fw={600} size="sm">
                    <bdi>{each.reference}</bdi>
                  </Anchor>
                </Table.Td>
                <Table.Td>
                  <bdi>
                    {each.purged_at
                      ? `No. ${each.id.slice(0, 8)}, purged on ${formatDateTime(each.purged_at)}`
                      : each.title}
                  </bdi>
                </Table.Td>
                <Table.Td>
                  <bdi>{each.owner.name}</bdi>
                </Table.Td>
                <Table.Td>{formatDate(each.created_at)}</Table.Td>
              </Table.Tr>
            ))}
          </PagedTable>
        )
      }
    </Loaded>
  );
}
