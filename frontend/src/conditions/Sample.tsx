import { Alert, Button, Group, NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";
import { useState } from "react";

import { api } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { SampleView } from "./SampleView";
import { inCase, type Place, type Step } from "./steps";

/** Puts a population recording through the steps as they stand, saved or not. */
export function Sample({ steps, place }: { steps: Step[]; place: Place }) {
  const { caseId } = place;
  const populations = api.useQuery("get", "/api/populations", {
    params: { query: { limit: 500 } },
  }).data?.items;
  const exhibits = api
    .useQuery(
      "get",
      "/api/cases/{case_id}/exhibits",
      { params: { path: { case_id: caseId ?? "" } } },
      { enabled: !!caseId },
    )
    .data?.filter((exhibit) => !exhibit.not_ready);
  const [chosen, setChosen] = useState(place);
  const populationId = chosen.populationId ?? populations?.[0]?.id;
  const exhibitId = chosen.exhibitId ?? exhibits?.[0]?.id;

  const sample = api.useMutation("post", "/api/condition-samples", { meta: { inline: true } });
  const asked = sample.variables?.body;
  const request = (number: number) => ({
    steps,
    population_id: populationId ?? "",
    exhibit_id: exhibitId,
    number,
  });
  const number = asked?.number ?? 0;
  const run = (next: number) => sample.mutate({ params: inCase(caseId), body: request(next) });
  const stale = JSON.stringify(asked) !== JSON.stringify(request(number));

  if (populations?.length === 0) {
    return (
      <Alert color="gray" title="Nothing to listen to yet">
        A sample is made from a population’s recordings. A lab admin can import one under
        Populations.
      </Alert>
    );
  }
  return (
    <Stack gap="sm">
      <Text fw={600}>Listen and compare</Text>
      <SimpleGrid cols={exhibits?.length ? 2 : 1} spacing="xs">
        <NativeSelect
          label="Clean speech from"
          data={populations?.map(({ id, name }) => ({ value: id, label: name })) ?? []}
          value={populationId}
          onChange={(event) => setChosen({ ...chosen, populationId: event.target.value })}
        />
        {!!exhibits?.length && (
          <NativeSelect
            label="Beside the exhibit"
            data={exhibits.map(({ id, name }) => ({ value: id, label: name }))}
            value={exhibitId}
            onChange={(event) => setChosen({ ...chosen, exhibitId: event.target.value })}
          />
        )}
      </SimpleGrid>
      <Group gap="xs">
        <Button
          variant={stale ? "light" : "default"}
          loading={sample.isPending}
          disabled={!populationId || !steps.length}
          onClick={() => run(number)}
        >
          Simulate a sample
        </Button>
        {sample.data && (
          <Button variant="default" onClick={() => run(number + 1)}>
            Try another recording
          </Button>
        )}
      </Group>
      <ErrorAlert error={sample.error} title="No sample could be made" />
      {sample.isIdle && (
        <Text size="sm" c="dimmed">
          The first 30 seconds of one recording go through the steps. Nothing is saved.
          {steps.some((step) => step.kind === "inferred") &&
            " Inferring takes some seconds the first time."}
        </Text>
      )}
      {sample.data && stale && (
        <Alert color="gray" role="status" p="xs">
          This sample is from before your last change. Simulate it again to hear the change.
        </Alert>
      )}
      {sample.data && <SampleView sample={sample.data} />}
    </Stack>
  );
}
