import { Grid, Group, List, Stack, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { BeforeStart } from "../components/BeforeStart";
import { StartAfresh } from "../kept/StartAfresh";
import { useKeptPlan } from "../kept/useKeptPlan";
import { ConditionsStep } from "../validations/ConditionsStep";
import type { Populations } from "../populations/PopulationSelect";
import { PopulationStep } from "../validations/PopulationStep";
import { SetupCounts } from "../validations/SetupCounts";
import { SystemStep } from "../validations/SystemStep";
import { ExhibitStep } from "./ExhibitStep";
import { MethodOffers } from "./MethodOffers";
import { type Marking, missing, type Plan, requestOf, stillOffered } from "./plan";

interface Props {
  initial: Plan;
  markings: Marking[];
  populations: Populations;
  methods: Schemas["MethodSummary"][];
}

const KEPT = "Every analysis is kept and listed in the report.";

export function Planner({ initial, markings, populations, methods }: Props) {
  const { id: caseId, propositions } = useCase();
  const params = { path: { case_id: caseId } };
  const kept = useKeptPlan(initial, `/cases/${caseId}/analyses`);
  const plan = useMemo(
    () => stillOffered(kept.plan, markings, methods),
    [kept.plan, markings, methods],
  );
  const [settled] = useDebouncedValue(plan, 300);
  const preview = api.useQuery(
    "post",
    "/api/cases/{case_id}/analyses/preview",
    { params, body: requestOf(settled) },
    { enabled: missing(settled) === null, placeholderData: keepPreviousData },
  );
  const start = api.useMutation("post", "/api/cases/{case_id}/analyses", {
    meta: { inline: true },
  });
  const change = (changes: Partial<Plan>) => {
    start.reset();
    kept.change(changes);
  };
  const step = { plan, change };
  const exhibitOf = (ids: string[]) => markings.find((each) => each.id === ids[0])?.exhibit.id;

  return (
    <Stack>
      <Group justify="space-between">
        <Title order={2} fz="xl">
          New analysis
        </Title>
        <StartAfresh onClick={kept.startAfresh} />
      </Group>
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack>
            <ExhibitStep {...step} markings={markings} />
            {methods.length > 0 && <MethodOffers {...step} settled={settled} methods={methods} />}
            {!plan.method_id && (
              <>
                <PopulationStep
                  {...step}
                  populations={populations}
                  preview={preview.data}
                  relevant={propositions.relevant_population}
                />
                <ConditionsStep
                  {...step}
                  caseId={caseId}
                  exhibitIds={{
                    questioned: exhibitOf(plan.questioned),
                    known: exhibitOf(plan.known),
                  }}
                />
                <SystemStep {...step} />
              </>
            )}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <BeforeStart
            missing={missing(plan)}
            preview={preview.data}
            checking={plan !== settled || preview.isFetching}
            error={preview.error ?? start.error}
            action={plan.method_id ? "Accept the method and compare" : "Start the validation"}
            starting={start.isPending}
            onStart={() =>
              start.mutate({ params, body: requestOf(plan) }, { onSuccess: kept.onStarted })
            }
            note={
              plan.method_id
                ? `${KEPT} The recordings are compared at once, and that cannot be undone.`
                : `${KEPT} You will see how the system did before the recordings are compared.`
            }
            lead={
              <List
                size="sm"
                spacing={4}
                listStyleType="none"
                p={0}
                fw={600}
                style={{ overflowWrap: "anywhere" }}
              >
                {preview.data?.arrangement.map((sentence) => (
                  <List.Item key={sentence}>{sentence}</List.Item>
                ))}
              </List>
            }
          >
            <SetupCounts preview={preview.data} />
          </BeforeStart>
        </Grid.Col>
      </Grid>
    </Stack>
  );
}
