import { useParams } from "react-router";
import { api, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import type { DownloadUrl } from "../figures/FigureView";
import { useChosenValidation } from "../validations/ValidationTable";

export type Analysis = Schemas["AnalysisView"];

export function isWorking({ status }: Pick<Analysis, "status">): boolean {
  return status === "validating" || status === "comparing";
}

/** Where the analysis of this page is, in the interface and in the API. */
export function useAnalysisAddress() {
  const caseId = useCase().id;
  const { analysisId = "" } = useParams();
  const page = `/cases/${caseId}/analyses/${analysisId}`;
  const validation = useChosenValidation();
  const which = validation ? `?validation=${validation}` : "";
  const path = { case_id: caseId, analysis_id: analysisId };
  /** Of a file or sound, for the validation that is chosen. */
  const urlOf = (part: string) => `/api${page}/${part}${which}`;
  const figureUrl: DownloadUrl = (name, format) => urlOf(`figures/${name}.${format}`);
  return { path, query: { validation }, page, which, urlOf, figureUrl };
}

export function useAnalysis() {
  const { path, query } = useAnalysisAddress();
  return api.useQuery(
    "get",
    "/api/cases/{case_id}/analyses/{analysis_id}",
    { params: { path, query } },
    { placeholderData: (last) => (last?.id === path.analysis_id ? last : undefined) },
  );
}
