import { Button, Stack } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { Link, Route, Routes } from "react-router";
import { api } from "../api/client";
import { useCase } from "../cases/useCase";
import { EmptyState } from "../components/EmptyState";
import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import { AnalysisList, Elsewhere } from "./AnalysisList";
import AnalysisPage from "./AnalysisPage";
import { isWorking } from "./useAnalysis";
import NewAnalysisPage from "./NewAnalysisPage";
import ValidationReportPage from "./ValidationReportPage";

export default function AnalysesTab() {
  return (
    <Routes>
      <Route index element={<AllAnalyses />} />
      <Route path="new" element={<NewAnalysisPage />} />
      <Route path=":analysisId" element={<AnalysisPage />} />
      <Route path=":analysisId/report" element={<ValidationReportPage />} />
    </Routes>
  );
}

function AllAnalyses() {
  const current = useCase();
  const analyses = api.useQuery(
    "get",
    "/api/cases/{case_id}/analyses",
    { params: { path: { case_id: current.id } } },
    { refetchInterval: ({ state }) => (state.data?.in_this_case.some(isWorking) ? 2000 : false) },
  );
  const start = current.can_edit && (
    <Button
      component={Link}
      to={`/cases/${current.id}/analyses/new`}
      leftSection={<IconPlus size={16} />}
    >
      New analysis
    </Button>
  );
  return (
    <Loaded query={analyses}>
      {({ in_this_case, in_other_cases }) =>
        in_this_case.length === 0 ? (
          <Stack>
            <EmptyState title="No analysis yet" action={start}>
              An analysis trains a system, and tests it on speakers and conditions like this case's.
              The recordings are compared only after that test has been accepted.
            </EmptyState>
            {in_other_cases > 0 && <Elsewhere count={in_other_cases} />}
          </Stack>
        ) : (
          <Section
            title="Analyses"
            description="Every analysis is kept, and the case report lists them all. LR is the likelihood ratio. Cllr measures how well a system did in its test: 0 is perfect, and 1 or more is of no use."
            actions={start}
          >
            <Stack>
              <AnalysisList analyses={in_this_case} />
              <Elsewhere count={in_other_cases} />
            </Stack>
          </Section>
        )
      }
    </Loaded>
  );
}
