import { Button, Group, Progress, Stack, Text } from "@mantine/core";
import { useEffect, useEffectEvent, useState } from "react";

import { api, type Schemas } from "../api/client";
import { refetchAll } from "../api/queries";
import { ConfirmButton } from "./ConfirmButton";
import { ErrorAlert } from "./ErrorAlert";
import { formatDuration } from "./format";
import { Loaded } from "./Loaded";

type Job = Schemas["JobOut"];

export function isUnfinished(job: Job): boolean {
  return ["queued", "running", "waiting"].includes(job.state);
}

/** Follows a job to its end, and then refreshes the page's data. `onDone` is for success. */
export function JobProgress({ jobId, onDone }: { jobId: string; onDone?: (job: Job) => void }) {
  const query = api.useQuery(
    "get",
    "/api/jobs/{job_id}",
    { params: { path: { job_id: jobId } } },
    {
      // Often at first, since most jobs are over within seconds.
      refetchInterval: ({ state }) =>
        (!state.data || isUnfinished(state.data)) && (state.dataUpdateCount < 16 ? 250 : 1000),
    },
  );
  const ending = query.data && !isUnfinished(query.data) ? query.data.state : null;
  const onEnd = useEffectEvent(() => {
    refetchAll();
    if (query.data?.state === "succeeded") onDone?.(query.data);
  });
  useEffect(() => {
    if (ending) onEnd();
  }, [jobId, ending]);
  return (
    <Loaded query={query}>
      {(job) => (
        <Group align="flex-end">
          <Stack gap={6} flex="1 1 240px">
            {job.state === "failed" ? (
              <ErrorAlert error={job.error} title={`${job.title} failed`} />
            ) : (
              <JobStatus job={job} />
            )}
            <ErrorAlert error={query.error} />
          </Stack>
          <JobActions job={job} />
        </Group>
      )}
    </Loaded>
  );
}

export function JobStatus({ job }: { job: Job }) {
  if (!isUnfinished(job)) return <Text size="sm">{job.error ?? "Finished."}</Text>;
  return <Stage key={`${job.id} ${job.stage}`} job={job} />;
}

/** Each stage has a bar of its own, which only grows, though the parts of a stage start afresh. */
function Stage({ job }: { job: Job }) {
  const [most, setMost] = useState(job.fraction);
  if (job.fraction !== null && job.fraction > (most ?? -1)) setMost(job.fraction);
  const percent = most === null ? null : Math.floor(100 * most);
  const stage = job.state === "queued" ? "Waiting for a free worker" : (job.stage ?? "Working");
  return (
    <Stack gap={6}>
      <Group justify="space-between" gap={4}>
        <Text size="sm" role="status">
          {stage}…
        </Text>
        <Text size="xs" c="dimmed">
          {percent !== null && `${percent}% of this stage`}
          {job.remaining_s !== null && `, about ${formatDuration(Math.ceil(job.remaining_s))} left`}
        </Text>
      </Group>
      <Progress
        value={percent ?? 100}
        color={percent === null ? "gray.4" : undefined}
        animated={percent === null}
        aria-label={job.title}
      />
    </Stack>
  );
}

export function JobActions({ job }: { job: Job }) {
  const cancel = api.useMutation("post", "/api/jobs/{job_id}/cancel");
  const retry = api.useMutation("post", "/api/jobs/{job_id}/retry");
  const target = { params: { path: { job_id: job.id } } };
  if (job.can_cancel) {
    return (
      <ConfirmButton
        size="xs"
        title="Cancel this job?"
        message="It stops without a result, and can be tried again later."
        loading={cancel.isPending}
        onConfirm={() => cancel.mutate(target)}
      >
        Cancel job
      </ConfirmButton>
    );
  }
  if (!job.can_retry) return null;
  return (
    <Button
      size="xs"
      variant="default"
      loading={retry.isPending}
      onClick={() => retry.mutate(target)}
    >
      Try again
    </Button>
  );
}
