import { Anchor, Badge, Table, Text } from "@mantine/core";
import { Link } from "react-router";

import { api, type Schemas } from "../api/client";
import { useUser } from "../api/session";
import { EmptyState } from "../components/EmptyState";
import { formatDateTime, formatDuration } from "../components/format";
import { isUnfinished, JobActions, JobStatus } from "../components/JobProgress";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { PagedTable } from "../components/PagedTable";
import { useMainPaging } from "../components/usePaging";

type Job = Schemas["JobOut"];

const STATES: Record<Job["state"], { label: string; color: string }> = {
  queued: { label: "Queued", color: "gray" },
  running: { label: "Running", color: "blue" },
  waiting: { label: "Running", color: "blue" },
  succeeded: { label: "Finished", color: "green" },
  failed: { label: "Failed", color: "red" },
  cancelled: { label: "Cancelled", color: "gray" },
};

export default function JobsPage() {
  const whose = useUser().roles.includes("admin") ? "Everyone's" : "Your";
  const paging = useMainPaging();
  const jobs = api.useQuery(
    "get",
    "/api/jobs",
    { params: { query: paging.query } },
    { refetchInterval: ({ state }) => (state.data?.items.some(isUnfinished) ? 1500 : 10_000) },
  );
  return (
    <>
      <PageHeader
        title="Jobs"
        description={`${whose} work in the background. It goes on when you close the browser, and resumes after a restart.`}
      />
      <Loaded query={jobs}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState title="No jobs yet">
              Importing a population or starting an analysis puts a job here.
            </EmptyState>
          ) : (
            <PagedTable
              paging={paging}
              total={total}
              stack
              label="Jobs"
              head={["Job", "State", "Progress", ""]}
              minWidth={700}
            >
              {items.map((job) => (
                <JobRow key={job.id} job={job} />
              ))}
            </PagedTable>
          )
        }
      </Loaded>
    </>
  );
}

function JobRow({ job }: { job: Job }) {
  const { label, color } = STATES[job.state];
  return (
    <Table.Tr>
      <Table.Td>
        {job.link ? (
          <Anchor component={Link} to={job.link} inherit>
            {job.title}
          </Anchor>
        ) : (
          job.title
        )}
        <Text size="xs" c="dimmed">
          {[job.case_reference, formatDateTime(job.created_at), job.user_name]
            .filter(Boolean)
            .join(" · ")}
        </Text>
      </Table.Td>
      <Table.Td>
        <Badge color={color}>{label}</Badge>
      </Table.Td>
      <Table.Td w="42%">
        {job.state === "succeeded" && job.started_at && job.finished_at ? (
          `Took ${formatDuration(Math.max(0.1, (Date.parse(job.finished_at) - Date.parse(job.started_at)) / 1000))}`
        ) : (
          <JobStatus job={job} />
        )}
      </Table.Td>
      <Table.Td ta="right">
        <JobActions job={job} />
      </Table.Td>
    </Table.Tr>
  );
}
