import { Button, Grid, Stack, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Link, Navigate, useNavigate, useSearchParams } from "react-router";
import { api, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { EmptyState } from "../components/EmptyState";
import { ErrorAlert } from "../components/ErrorAlert";
import { Loading } from "../components/Loading";
import { Section } from "../components/Section";
import { SystemPicker } from "../networks/SystemPicker";
import { ConditionsStep } from "./ConditionsStep";
import { ExhibitStep } from "./ExhibitStep";
import { type Exhibit, firstPlan, missing, type Plan } from "./plan";
import { PlanSummary } from "./PlanSummary";
import { PopulationStep } from "./PopulationStep";

export default function NewAnalysisPage() {
  const current = useCase();
  const path = { case_id: current.id };
  const from = useSearchParams()[0].get("from");
  const exhibits = api.useQuery(
    "get",
    "/api/cases/{case_id}/exhibits",
    { params: { path } },
    { gcTime: 0 },
  );
  const populations = api.useQuery("get", "/api/populations", {
    params: { query: { limit: 500 } },
  });
  const earlier = api.useQuery(
    "get",
    "/api/cases/{case_id}/analyses/{analysis_id}",
    { params: { path: { ...path, analysis_id: from ?? "" } } },
    { enabled: from !== null },
  );

  if (!current.can_edit) return <Navigate to={`/cases/${current.id}/analyses`} replace />;
  const error = exhibits.error ?? populations.error ?? earlier.error;
  if (error) return <ErrorAlert error={error} />;
  if (!exhibits.data || !populations.data || (from && !earlier.data)) return <Loading />;

  const usable = populations.data.items.filter((each) => each.recordings > 0);
  const initial = firstPlan(
    exhibits.data,
    usable.map((each) => each.id),
  );
  if (initial.questioned.length === 0 || initial.known.length === 0) {
    const action = (
      <Button component={Link} to={`/cases/${current.id}/exhibits`}>
        Go to the exhibits
      </Button>
    );
    return (
      <EmptyState title="The exhibits are not ready" action={action}>
        An analysis needs a questioned and a known recording, each with its speaker marked.
      </EmptyState>
    );
  }
  if (usable.length === 0) {
    return (
      <EmptyState title="The laboratory has no population yet">
        An analysis trains and tests its system on recordings of other speakers. Ask the lab admin
        to import them under Populations.
      </EmptyState>
    );
  }
  return (
    <Planner
      key={from}
      initial={{ ...initial, ...earlier.data?.plan }}
      exhibits={exhibits.data}
      populations={usable}
    />
  );
}

interface Props {
  initial: Plan;
  exhibits: Exhibit[];
  populations: Schemas["PopulationOut"][];
}

function Planner({ initial, exhibits, populations }: Props) {
  const caseId = useCase().id;
  const navigate = useNavigate();
  const params = { path: { case_id: caseId } };
  const [plan, setPlan] = useState(initial);
  const change = (changes: Partial<Plan>) => setPlan((before) => ({ ...before, ...changes }));
  const [settled] = useDebouncedValue(plan, 300);
  const preview = api.useQuery(
    "post",
    "/api/cases/{case_id}/analyses/preview",
    { params, body: settled },
    { enabled: missing(settled) === null, placeholderData: keepPreviousData },
  );
  const start = api.useMutation("post", "/api/cases/{case_id}/analyses", {
    meta: { inline: true },
  });
  const onSuccess = ({ id }: { id: string }) => {
    void navigate(`/cases/${caseId}/analyses/${id}`);
    window.scrollTo(0, 0);
  };

  return (
    <Stack>
      <Title order={2} fz="xl">
        New analysis
      </Title>
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack>
            <ExhibitStep plan={plan} change={change} exhibits={exhibits} />
            <PopulationStep
              plan={plan}
              change={change}
              populations={populations}
              preview={preview.data}
            />
            <ConditionsStep plan={plan} change={change} caseId={caseId} />
            <Section
              title="4. System"
              description="The default suits most cases. If you choose several, their scores are fused into one ratio."
            >
              <SystemPicker
                value={plan.systems}
                onChange={(systems) => change({ systems })}
                labels={plan.token_labels}
                onLabelsChange={(token_labels) => change({ token_labels })}
              />
            </Section>
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <PlanSummary
            missing={missing(plan)}
            preview={preview.data}
            checking={plan !== settled || preview.isFetching}
            error={preview.error ?? (start.variables?.body === plan ? start.error : null)}
            starting={start.isPending}
            onStart={() => start.mutate({ params, body: plan }, { onSuccess })}
          />
        </Grid.Col>
      </Grid>
    </Stack>
  );
}
