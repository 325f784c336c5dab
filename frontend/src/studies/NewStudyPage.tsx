import { Grid, Radio, Stack, TextInput } from "@mantine/core";
import { Navigate, useSearchParams } from "react-router";
import { api, type Schemas } from "../api/client";
import { EmptyState } from "../components/EmptyState";
import { ErrorAlert } from "../components/ErrorAlert";
import { Loading } from "../components/Loading";
import { PageHeader } from "../components/PageHeader";
import { Section } from "../components/Section";
import { StartAfresh } from "../kept/StartAfresh";
import { useKeptPlan } from "../kept/useKeptPlan";
import { EVERYONE } from "../populations/filters";
import { PopulationSelect, usePopulations } from "../populations/PopulationSelect";
import { PopulationFilter } from "../populations/PopulationFilter";
import { CircumstancesStep } from "./CircumstancesStep";
import { MethodStep } from "./MethodStep";
import { Outlook } from "./Outlook";
import {
  CRUMBS,
  firstPlan,
  type Kind,
  KINDS,
  NO_GRID,
  type Plan,
  useMayStart,
  withoutValues,
} from "./plan";

export default function NewStudyPage() {
  if (!useMayStart()) return <Navigate to="/studies" replace />;
  return (
    <Stack>
      <PageHeader title="New study" crumbs={CRUMBS} />
      <Starter />
    </Stack>
  );
}

function Starter() {
  const from = useSearchParams()[0].get("from");
  const populations = usePopulations();
  const earlier = api.useQuery(
    "get",
    "/api/studies/{study_id}",
    { params: { path: { study_id: from ?? "" } } },
    { enabled: from !== null },
  );
  const error = populations.error ?? earlier.error;
  if (error) return <ErrorAlert error={error} />;
  if (!populations.data || (from && !earlier.data)) return <Loading />;
  const usable = populations.data;
  if (usable.length === 0) {
    return (
      <EmptyState title="The laboratory has no population yet">
        A study runs on recordings of many speakers. A lab admin imports them under Populations.
      </EmptyState>
    );
  }
  const only = usable.length === 1 ? usable[0]?.id : undefined;
  const initial = { ...firstPlan(only ?? ""), ...earlier.data?.plan, title: null };
  return <Planner key={from} initial={initial} populations={usable} />;
}

interface Props {
  initial: Plan;
  populations: Schemas["PopulationOut"][];
}

function Planner({ initial, populations }: Props) {
  const { plan, change, startAfresh, onStarted } = useKeptPlan(initial, "/studies");
  const choosePopulation = (id: string) =>
    change({
      population_id: id,
      filter: EVERYONE,
      match: null,
      attribute: "style",
      case: withoutValues(plan.case),
      other: withoutValues(plan.other),
    });
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 8 }}>
        <Stack>
          <Section title="1. Question">
            <Stack>
              <Radio.Group
                aria-label="Kind of study"
                value={plan.kind}
                onChange={(kind) =>
                  change({ kind: kind as Kind, ...(plan.grid.length > 0 && NO_GRID) })
                }
              >
                <Stack gap="sm">
                  {Object.entries(KINDS).map(([kind, { name, question, needs }]) => (
                    <Radio
                      key={kind}
                      value={kind}
                      label={name}
                      description={`${question} ${needs}`}
                      styles={{ label: { fontWeight: 600 } }}
                    />
                  ))}
                </Stack>
              </Radio.Group>
              <TextInput
                label="Title (optional)"
                description="Everyone in the laboratory can read a study, so put nothing of a case in it."
                maxLength={200}
                value={plan.title ?? ""}
                onChange={(event) => change({ title: event.currentTarget.value })}
              />
            </Stack>
          </Section>
          <Section
            title="2. Population"
            description="Its speakers are shared out, so that none both trains and tests a system."
          >
            <Stack>
              <PopulationSelect
                label="Population"
                populations={populations}
                value={plan.population_id}
                onChange={(id) => choosePopulation(id)}
              />
              {plan.population_id && (
                <PopulationFilter
                  populationId={plan.population_id}
                  value={plan.filter}
                  onChange={(filter) => change({ filter })}
                />
              )}
            </Stack>
          </Section>
          <CircumstancesStep plan={plan} change={change} />
          <MethodStep plan={plan} change={change} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <Outlook plan={plan} onStarted={onStarted} />
        <StartAfresh onClick={startAfresh} />
      </Grid.Col>
    </Grid>
  );
}
