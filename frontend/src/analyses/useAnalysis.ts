import { useParams } from "react-router";
import { api, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import type { DownloadUrl } from "../figures/FigureView";

export type Analysis = Schemas["AnalysisView"];

export function isWorking({ status }: Pick<Analysis, "status">): boolean {
  return status === "validating" || status === "comparing";
}

/** Where the analysis of this page is, in the interface and in the API. */
export function useAnalysisAddress() {
  const caseId = useCase().id;
  const { analysisId = "" } = useParams();
  const page = `/cases/${caseId}/analyses/${analysisId}`;
  const figureUrl: DownloadUrl = (name, format) => `/api${page}/figures/${name}.${format}`;
  return {
    params: { path: { case_id: caseId, analysis_id: analysisId } },
    page,
    url: `/api${page}`,
    figureUrl,
  };
}

export function useAnalysis() {
  const { params } = useAnalysisAddress();
  return api.useQuery("get", "/api/cases/{case_id}/analyses/{analysis_id}", { params });
}
