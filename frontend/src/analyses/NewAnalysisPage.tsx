import { Button } from "@mantine/core";
import { Link, Navigate, useSearchParams } from "react-router";
import { api } from "../api/client";
import { useCase } from "../cases/useCase";
import { EmptyState } from "../components/EmptyState";
import { ErrorAlert } from "../components/ErrorAlert";
import { Loading } from "../components/Loading";
import { usePopulations } from "../populations/PopulationSelect";
import { firstPlan, markingsOf } from "./plan";
import { Planner } from "./Planner";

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
  const populations = usePopulations();
  const methods = api.useQuery("get", "/api/methods", { params: { query: { limit: 500 } } });
  const earlier = api.useQuery(
    "get",
    "/api/cases/{case_id}/analyses/{analysis_id}",
    { params: { path: { ...path, analysis_id: from ?? "" } } },
    { enabled: from !== null },
  );

  if (!current.can_edit) return <Navigate to={`/cases/${current.id}/analyses`} replace />;
  const error = exhibits.error ?? populations.error ?? methods.error ?? earlier.error;
  if (error) return <ErrorAlert error={error} />;
  if (!exhibits.data || !populations.data || !methods.data || (from && !earlier.data))
    return <Loading />;

  const markings = markingsOf(exhibits.data);
  if (markings.filter((each) => each.not_ready === null).length < 2) {
    const action = (
      <Button component={Link} to={`/cases/${current.id}/exhibits`}>
        Go to the exhibits
      </Button>
    );
    return (
      <EmptyState title="The exhibits are not ready" action={action}>
        An analysis needs a questioned recording and another to compare it with, each with its
        speaker marked.
      </EmptyState>
    );
  }
  if (populations.data.length === 0) {
    return (
      <EmptyState title="The laboratory has no population yet">
        An analysis trains and tests its system on recordings of other speakers. Ask the lab admin
        to import them under Populations.
      </EmptyState>
    );
  }
  const approved = methods.data.items.filter((each) => each.status === "approved");
  const initial = { ...firstPlan(markings, populations.data), ...earlier.data?.plan };
  return (
    <Planner
      key={from}
      initial={initial}
      markings={markings}
      populations={populations.data}
      methods={approved}
    />
  );
}
