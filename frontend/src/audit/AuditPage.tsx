import { Alert, Button, Code, Stack } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";

import { api, type Schemas } from "../api/client";
import { EmptyState } from "../components/EmptyState";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatCount } from "../components/format";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { Pager } from "../components/Pager";
import { SearchInput } from "../components/SearchInput";
import { useInAddress } from "../components/useInAddress";
import { useMainPaging } from "../components/usePaging";
import { AuditTable } from "./AuditTable";

export default function AuditPage() {
  const paging = useMainPaging(50);
  const [typed, setTyped] = useInAddress("search");
  const [search] = useDebouncedValue(typed, 250);
  const events = api.useQuery(
    "get",
    "/api/audit",
    { params: { query: { ...paging.query, search } } },
    { placeholderData: keepPreviousData },
  );
  const check = api.useMutation("get", "/api/audit/check");
  return (
    <>
      <PageHeader
        title="Audit trail"
        description="Every change, download and login, with no case content. Each event's hash covers the one before it, so a changed or missing event breaks the chain."
        actions={
          <Button variant="default" loading={check.isPending} onClick={() => check.mutate({})}>
            Check the chain
          </Button>
        }
      />
      <Stack>
        {check.data && <Verdict check={check.data} />}
        <SearchInput
          aria-label="Search by person, action or name"
          placeholder="Search by person or action"
          maw={360}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
        <Loaded query={events}>
          {({ items, total }) =>
            total === 0 ? (
              <EmptyState title="No such event">Try one word, such as “login”.</EmptyState>
            ) : (
              <div>
                <AuditTable events={items} />
                <Pager paging={paging} total={total} />
              </div>
            )
          }
        </Loaded>
      </Stack>
    </>
  );
}

function Verdict({ check }: { check: Schemas["ChainCheck"] }) {
  if (check.fault) return <ErrorAlert title="The chain is broken" error={check.fault} />;
  return (
    <Alert color="green" title="The chain is intact">
      All {formatCount(check.events)} events were checked. Keep that number and the last event’s
      hash somewhere else, to show later that the chain was not rewritten:{" "}
      <Code style={{ overflowWrap: "anywhere" }}>{check.last_hash}</Code>
    </Alert>
  );
}
